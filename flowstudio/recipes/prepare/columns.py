"""Steps that choose, name and arrange columns."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes.prepare.chain import Chain, Output
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import cell


class KeepColumnsStep(Step):
    type: Literal["keep_columns"]
    columns: tuple[Text, ...] = ()
    """They keep the order that they have."""

    def apply(self, chain: Chain) -> None:
        kept = {each.name for each in chain.columns(self.columns)}
        chain.select({name: value for name, value in chain.cells().items() if name in kept})

    def removes(self, name: str) -> bool:
        return name not in self.columns


class DeleteColumnsStep(Step):
    type: Literal["delete_columns"]
    columns: tuple[Text, ...] = ()

    def apply(self, chain: Chain) -> None:
        gone = {each.name for each in chain.columns(self.columns)}
        if len(gone) == len(chain.table.columns):
            raise chain.broken("columns", "No column would be left. Keep at least one.")
        chain.select({name: value for name, value in chain.cells().items() if name not in gone})

    def removes(self, name: str) -> bool:
        return name in self.columns


class ColumnRename(Value):
    column: Text = ""
    to: Text = ""


class RenameColumnsStep(Step):
    type: Literal["rename_columns"]
    renames: tuple[ColumnRename, ...] = ()
    """All at once, so two columns can swap names."""

    def apply(self, chain: Chain) -> None:
        if not self.renames:
            raise chain.broken("renames", "Choose a column to rename.")
        new: dict[str, str] = {}
        for index, each in enumerate(self.renames):
            if chain.column(each.column, key := f"renames.{index}.column").name in new:
                raise chain.broken(key, f"{each.column} is renamed twice.")
            new[each.column] = each.to
        cells = chain.cells()
        names = [(each.to, f"renames.{index}.to") for index, each in enumerate(self.renames)]
        chain.check_names(names, cells.keys() - new)
        chain.select({new.get(name, name): value for name, value in cells.items()}, new.values())
        for each in self.renames:
            chain.renamed(each.column, each.to)


class CopyColumnStep(Step):
    type: Literal["copy_column"]
    column: Text = ""
    output: Text = ""
    """By default the column's name and `_copy`."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column)
        name = self.output or f"{column.name}_copy"
        chain.add([Output(name, "output", cell(column))], column.name)


class ReorderColumnsStep(Step):
    type: Literal["reorder_columns"]
    columns: tuple[Text, ...] = ()
    """They move together, in this order."""
    position: Literal["first", "last", "before", "after"] = "first"
    anchor: Text = ""
    """The column that they go `before` or `after`."""

    def apply(self, chain: Chain) -> None:
        moved, cells = [each.name for each in chain.columns(self.columns)], chain.cells()
        names = [name for name in cells if name not in moved]
        place = 0 if self.position == "first" else len(names)
        if self.position in ("before", "after"):
            if chain.column(self.anchor, "anchor").name in moved:
                raise chain.broken("anchor", f"{self.anchor} is one of the columns that move.")
            place = names.index(self.anchor) + (self.position == "after")
        names[place:place] = moved
        chain.select({name: cells[name] for name in names})
