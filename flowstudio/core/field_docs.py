"""The docstrings under a class's fields, read from its source when a JSON Schema needs them.

pydantic can read them too, but does so as each class is defined, at every start of a process.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise


def field_doc(model: type, name: str) -> str | None:
    """As written in the nearest class that declares the field."""
    owner = next(each for each in model.__mro__ if name in inspect.get_annotations(each))
    return _docs_in(owner.__module__).get((owner.__name__, name))


@cache
def _docs_in(module: str) -> dict[tuple[str, str], str]:
    docs = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        docs[node.name, name] = inspect.cleandoc(text)
    return docs
