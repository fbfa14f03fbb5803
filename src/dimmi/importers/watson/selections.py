"""SpEL's selections and projections of a list."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from dimmi.importers.watson.code import Code, constant, piped
from dimmi.importers.watson.message import key_of
from dimmi.importers.watson.spel import COMPARISONS, Literal, Name, Operation, SpelError, Tree

if TYPE_CHECKING:
    from dimmi.importers.watson.translator import Translator


def selected(translator: "Translator", items: Code, test: Tree, each: str | None) -> Code:
    for part in _conjuncts(test):
        match part:
            case Operation(sign, (left, right)) if (
                sign in COMPARISONS and (path := _path(left, each)) is not None
            ):
                given = [constant(_own_path(items, path)), constant(sign), translator.value(right)]
            case _ if (path := _path(part, each)) is not None:
                given = [constant(path)]
            case _:
                raise SpelError(
                    "a selection has an equivalent only for comparisons of a property, joined by &&"
                )
        items = piped(items, "where", *given, kind="mentions" if items.kind == "mentions" else "list")
    return replace(items, nullable=False)


def projected(items: Code, each: Tree) -> Code:
    if (path := _path(each, None)) is None:
        raise SpelError("a projection has an equivalent only for a property")
    return piped(items, "pluck", constant(_own_path(items, path)), kind="list")


def _conjuncts(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, Operation) and tree.sign == "&&":
        for operand in tree.operands:
            yield from _conjuncts(operand)
    else:
        yield tree


def _path(tree: Tree, each: str | None) -> str | None:
    """The dotted keys that lead from a list's item, which is called `each` or else is implied."""
    if isinstance(tree, Name):
        return "" if tree.name in (each, "#this") else None if each else tree.name
    match key_of(tree):
        case (owner, Literal(str(key))) if (above := _path(owner, each)) is not None:
            return f"{above}.{key}".lstrip(".")
    return None


def _own_path(items: Code, path: str) -> str:
    return "text" if items.kind == "mentions" and path == "literal" else path
