"""Pieces of dimmi's expression language, put together with no more brackets than they need."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

from dimmi.importers import names

Kind = Literal["any", "bool", "int", "float", "number", "text", "list", "map", "mention", "mentions"]
"""What is known of a value. A mention is one entity value in the message, with its words and place."""


class Tightness(IntEnum):
    CHOICE = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    JOIN = 6
    PRODUCT = 7
    POWER = 8
    FILTER = 9
    ATOM = 10


_SIGNS = {
    "or": Tightness.OR,
    "and": Tightness.AND,
    "~": Tightness.JOIN,
    "**": Tightness.POWER,
    **dict.fromkeys("+-", Tightness.SUM),
    **dict.fromkeys("*/%", Tightness.PRODUCT),
}


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    kind: Kind = "any"
    tightness: Tightness = Tightness.ATOM
    nullable: bool = False
    """Whether it reads a variable or an entity that may be unset."""

    def within(self, tightness: int) -> str:
        return self.text if self.tightness >= tightness else f"({self.text})"

    @property
    def template(self) -> str:
        return f"{{{{ {self.text} }}}}"


TRUE, FALSE, NONE = Code("true", "bool"), Code("false", "bool"), Code("none")
_KINDS: dict[type, Kind] = {bool: "bool", int: "int", float: "float", str: "text", list: "list", dict: "map"}


def kind_of(value: Any) -> Kind:
    return _KINDS.get(type(value), "any")


def constant(value: Any) -> Code:
    # Two closing braces inside a text would be taken for the end of a lone expression.
    text = names.quoted(value).replace("}}", r"}\x7d")
    return Code(text, kind_of(value), Tightness.FILTER if text.startswith("-") else Tightness.ATOM)


def infix(sign: str, parts: Sequence[Code], kind: Kind = "bool") -> Code:
    tightness = _SIGNS.get(sign, Tightness.COMPARISON)
    first = tightness + (tightness == Tightness.COMPARISON)
    others = tightness + (sign not in ("and", "or", "~"))
    written = [part.within(others if place else first) for place, part in enumerate(parts)]
    return parts[0] if len(parts) == 1 else Code(f" {sign} ".join(written), kind, tightness)


def all_of(parts: Sequence[Code]) -> Code:
    return _connected("and", parts, neutral=TRUE, deciding=FALSE)


def any_of(parts: Sequence[Code]) -> Code:
    return _connected("or", parts, neutral=FALSE, deciding=TRUE)


def _connected(sign: str, parts: Sequence[Code], neutral: Code, deciding: Code) -> Code:
    if deciding in parts:
        return deciding
    kept = [part for part in parts if part != neutral] or [neutral]
    return infix(sign, kept, "bool" if all(part.kind == "bool" for part in kept) else "any")


def negated(code: Code) -> Code:
    return {TRUE: FALSE, FALSE: TRUE}.get(code) or Code(
        f"not {code.within(Tightness.FILTER)}", "bool", Tightness.NOT
    )


def choice(test: Code, then: Code, otherwise: Code) -> Code:
    text = f"{then.within(Tightness.OR)} if {test.within(Tightness.OR)} else {otherwise.text}"
    return Code(text, then.kind if then.kind == otherwise.kind else "any", Tightness.CHOICE)


def piped(value: Code, name: str, *arguments: Code, kind: Kind = "any") -> Code:
    given = f"({', '.join(argument.text for argument in arguments)})" if arguments else ""
    return Code(f"{value.within(Tightness.FILTER)} | {name}{given}", kind, Tightness.FILTER)


def called(name: str, *arguments: Code, kind: Kind = "any") -> Code:
    return Code(f"{name}({', '.join(argument.text for argument in arguments)})", kind)


def listed(items: Sequence[Code]) -> Code:
    return Code(f"[{', '.join(item.text for item in items)}]", "list")


def mapped(pairs: Sequence[tuple[Code, Code]]) -> Code:
    inside = ", ".join(f"{key.text}: {value.text}" for key, value in pairs)
    return Code(f"{{ {inside} }}" if pairs else "{}", "map")


def item(owner: Code, key: Code | str, kind: Kind = "any") -> Code:
    holder = owner.within(Tightness.ATOM)
    text = names.reference(key, holder) if isinstance(key, str) else f"{holder}[{key.text}]"
    return Code(text, kind, nullable=True)
