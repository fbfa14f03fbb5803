"""SpEL's operators."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimmi.importers.watson import changes, methods, selections
from dimmi.importers.watson.code import (
    Code,
    Kind,
    Tightness,
    all_of,
    choice,
    constant,
    infix,
    listed,
    mapped,
    negated,
    piped,
)
from dimmi.importers.watson.message import CONFIDENCE, INTENT
from dimmi.importers.watson.spel import (
    COMPARISONS,
    Call,
    Class,
    Item,
    Literal,
    Name,
    Operation,
    SpelError,
    Tree,
)

if TYPE_CHECKING:
    from dimmi.importers.watson.translator import Translator


def operation(translator: "Translator", sign: str, operands: tuple[Tree, ...]) -> Code:
    if sign in ("&&", "||", "!", *COMPARISONS):
        return methods.boolean(translator.test(Operation(sign, operands)))
    match sign, operands:
        case "?", (test, then, otherwise):
            asked = translator.test(test)
            return choice(
                asked,
                changes.branch(translator, then, asked),
                changes.branch(translator, otherwise, negated(asked)),
            )
        case "?:", (Item(Name("output")), otherwise):
            return translator.value(otherwise)  # The manual's way to write "a fresh value".
        case "![", (items, each):
            return selections.projected(translator.raw(items), each)
        case "?[" | "^[" | "$[", (items, test):
            chosen = selections.selected(translator, translator.raw(items), test, None)
            one: Kind = "mention" if chosen.kind == "mentions" else "any"
            return chosen if sign == "?[" else piped(chosen, "first" if sign == "^[" else "last", kind=one)
        case "instanceof", (value, Class("String" | "Integer" | "Long" | "Double" | "Number" as kind)):
            name = "string" if kind == "String" else "number"
            return Code(
                f"{translator.value(value).within(Tightness.FILTER)} is {name}", "bool", Tightness.CHOICE
            )
        case "between", (value, Operation("{}", (low, high))):
            return translator.test(
                Operation("&&", (Operation(">=", (value, low)), Operation("<=", (value, high))))
            )
    parts = [translator.value(operand) for operand in operands]
    match sign, parts:
        case "{}", _:
            return listed(parts)
        case "{:}", _:
            return mapped(list(zip(parts[::2], parts[1::2], strict=True)))
        case "?:", [first, second]:
            return choice(infix("in", [first, Code('[none, ""]')]), second, first)
        case "-", [only] if isinstance(operands[0], Literal):
            return Code(f"-{only.text}", only.kind, Tightness.FILTER)
        case "-", [only]:
            return methods.arithmetic("-", constant(0), only)
        case "matches", _:
            return methods.method(sign, parts)
        case "+" | "-" | "*" | "/" | "%" | "^", [left, right]:
            return methods.arithmetic(sign, left, right)
    raise SpelError(f'"{sign}" has no equivalent with these operands')


def comparison(translator: "Translator", sign: str, left: Tree, right: Tree, known: Sequence[str]) -> Code:
    if left == Call(Name("intents"), "size") and right == Literal(0) and sign in ("==", "!=", ">"):
        return negated(INTENT) if sign == "==" else INTENT
    sides = [translator.value(left), translator.value(right)]
    if sign in ("==", "!="):
        match left, right:
            case Item(Name("intents"), _), Literal(str()) if sides[0] != INTENT:
                sides[0] = translator.value(Item(left, Literal("intent")))
        return infix(sign, sides)
    compared = methods.ordering(sign, sides[0], sides[1], known)
    # With no intent Watson has no confidence to compare, and the condition fails.
    unsure = sides[sign[0] == ">"] == CONFIDENCE and not any(text.startswith("intent") for text in known)
    return all_of([INTENT, compared]) if unsure else compared
