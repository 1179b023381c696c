"""Steps that look for something within text."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Template
from flowstudio.recipes.prepare.step import Step


class FindReplaceStep(Step):
    type: Literal["find_replace"]
    columns: tuple[Text, ...] = ()
    mode: Literal["text", "whole_cell", "pattern"] = "text"
    find: Template = ""
    replacement: Template = ""
    r"""With a pattern, `\1` is its first group."""
    ignore_case: bool = False


class SplitColumnStep(Step):
    type: Literal["split_column"]
    column: Text = ""
    mode: Literal["text", "pattern"] = "text"
    separator: Template = ""
    outputs: tuple[Text, ...] = ("", "")
    """A new column for each part. A blank name is the column's and the part's number."""
    rest: Literal["keep", "drop"] = "keep"
    """Further parts stay in the last output, or are dropped."""


class ExtractPatternStep(Step):
    type: Literal["extract_pattern"]
    column: Text = ""
    pattern: Template = ""
    """Each group gives a new column. Without groups, the whole match does."""
    outputs: tuple[Text, ...] = ()
    """Their names. By default a group's own name, or the column's and the group's number."""
    ignore_case: bool = False
    all_matches: bool = False
    """Whether to give a list of all matches, in place of the first."""
