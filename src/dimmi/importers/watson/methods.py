"""Watson's methods, and those of the Java classes that it allows, as expressions of dimmi's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from inspect import signature

from dimmi.importers.watson.code import (
    FALSE,
    NONE,
    TRUE,
    Code,
    Kind,
    Tightness,
    all_of,
    any_of,
    called,
    constant,
    infix,
    item,
    listed,
    negated,
    piped,
)
from dimmi.importers.watson.spel import SpelError

Method = Callable[..., Code]

_ZERO, _ONE = constant(0), constant(1)


def _filter(name: str, kind: Kind = "any") -> Method:
    return lambda value, *arguments: piped(value, name, *arguments, kind=kind)


def _plain(name: str, kind: Kind) -> Method:
    return lambda value: piped(value, name, kind=kind)


def _later(unit: str, back: bool) -> Method:
    def move(moment: Code, count: Code) -> Code:
        amount = f"-{count.within(Tightness.ATOM)}" if back else count.text
        return piped(moment, "later", Code(f"{unit}={amount}"), kind="text")

    return move


def _same(value: Code) -> Code:
    return value


_lower, _length, _int = _plain("lower", "text"), _plain("length", "int"), _plain("int", "int")
_float, _string = _plain("float", "float"), _plain("string", "text")


def _each(names: str, method: Method) -> dict[str, Method]:
    return dict.fromkeys(names.split(), method)


_METHODS: dict[str, Method] = {
    **_each("size length", _length),
    **_each("toInt toLong intValue longValue getAsInt getAsLong", _int),
    **_each("toDouble doubleValue floatValue getAsDouble getAsFloat", _float),
    **_each("toString getAsString", _string),
    **_each("getAsJsonArray getAsJsonObject getAsNumber getAsBoolean deepCopy clone", _same),
    **_each("trim strip", _plain("trim", "text")),
    **_each("reformatDateTime format", lambda moment, pattern: piped(moment, "date", pattern, kind="text")),
    **_each(
        "set put addProperty", lambda among, key, value: piped(among, "put", key, value, kind=among.kind)
    ),
    **_each("append add", lambda value, *more: piped(value, "append", *more, kind=value.kind)),
    "addAll": lambda items, more: infix("+", [items, more], "list"),
    "remove": lambda among, key: piped(among, "drop", key, kind=among.kind),
    "removeValue": lambda items, value: piped(items, "without", value, kind="list"),
    "contains": lambda among, value: infix("in", [value, among]),
    "containsIgnoreCase": lambda among, value: infix(
        "in", [_lower(value), piped(_lower(piped(among, "to_json")), "from_json")]
    ),
    "has": lambda among, key: infix("in", [key, among]),
    "isEmpty": lambda value: infix("in", [value, Code('["", [], {}]')]),
    "isJsonNull": lambda value: infix("==", [value, NONE]),
    "keySet": _plain("list", "list"),
    "getRandomItem": _plain("random", "any"),
    "indexOf": lambda among, value: piped(among, "position", value, kind="int"),
    "lastIndexOf": lambda among, value: piped(among, "position", value, TRUE, kind="int"),
    "join": lambda items, between: piped(items, "join", between, kind="text"),
    "joinToArray": lambda items, shape, _=None: piped(items, "each", shape, kind="list"),
    "toJson": _plain("to_json", "text"),
    "equals": lambda left, right: infix("==", [left, right]),
    "equalsIgnoreCase": lambda left, right: infix("==", [_lower(left), _lower(right)]),
    "concat": lambda left, right: infix("~", [left, right], "text"),
    "charAt": lambda text, place: item(text, place, "text"),
    "startsWith": lambda text, start: piped(text, "starts_with", start, kind="bool"),
    "endsWith": lambda text, end: piped(text, "ends_with", end, kind="bool"),
    "matches": lambda text, pattern: piped(text, "matches", pattern, kind="bool"),
    "find": lambda text, pattern: piped(text, "has_pattern", pattern, kind="bool"),
    **_each(
        "extract getMatch",
        lambda text, pattern, group=_ZERO: piped(text, "extract", pattern, group, kind="text"),
    ),
    "split": lambda text, pattern: piped(text, "split", pattern, kind="list"),
    "substring": _filter("part", "text"),
    "toLowerCase": _lower,
    "toUpperCase": _plain("upper", "text"),
    "replace": lambda text, old, new: piped(text, "replace", old, new, kind="text"),
    "replaceAll": lambda text, old, new: piped(text, "substitute", old, new, kind="text"),
    "replaceFirst": lambda text, old, new: piped(text, "substitute", old, new, _ONE, kind="text"),
    "before": _filter("before", "bool"),
    "after": _filter("after", "bool"),
    "sameMoment": _filter("same_moment", "bool"),
    "sameOrBefore": _filter("not_after", "bool"),
    "sameOrAfter": _filter("not_before", "bool"),
    "getTime": _plain("to_milliseconds", "int"),
    **{
        f"{verb}{unit.title()}": _later(unit, back=verb == "minus")
        for verb in ("plus", "minus")
        for unit in ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
    },
}
OF_MOMENTS = ("reformatDateTime", "before", "after", "sameMoment", "sameOrBefore", "sameOrAfter")
"""Methods to which the spelling of a time makes no difference."""
_UTC_NOW = called("clock", constant("UTC"), kind="text")
_WHOLE = ("Integer", "Long", "Short", "Byte")
_STATIC: dict[str, Method] = {
    "now": lambda *zone: called("clock", *zone, kind="text"),
    "today": lambda: Code("now.date", "text"),
    "Date.new": lambda count=None: piped(count, "from_milliseconds", kind="text") if count else _UTC_NOW,
    "System.currentTimeMillis": lambda: piped(_UTC_NOW, "to_milliseconds", kind="int"),
    "JsonArray.new": lambda: listed([]),
    "JsonObject.new": lambda: Code("{}", "map"),
    "String.new": _string,
    "String.valueOf": _string,
    "String.format": _filter("format", "text"),
    "String.join": lambda between, first, *more: piped(
        listed([first, *more]) if more else first, "join", between, kind="text"
    ),
    **{f"{kind}.{name}": _int for kind in _WHOLE for name in ("new", "valueOf", "parseInt", "parseLong")},
    **{
        f"{kind}.{name}": _float
        for kind in ("Double", "Float")
        for name in ("new", "valueOf", f"parse{kind}")
    },
    **{f"{kind}.toString": _string for kind in (*_WHOLE, "Double", "Float")},
    "Boolean.parseBoolean": lambda text: infix("==", [_lower(text), constant("true")]),
    "Math.max": lambda left, right: piped(listed([left, right]), "max", kind="number"),
    "Math.min": lambda left, right: piped(listed([left, right]), "min", kind="number"),
    "Math.pow": lambda base, power: infix("**", [base, power], "float"),
    "Math.sqrt": lambda value: infix("**", [value, constant(0.5)], "float"),
    "Math.abs": _plain("abs", "number"),
    "Math.floor": _plain("floor", "float"),
    "Math.ceil": _plain("ceil", "float"),
    "Math.round": _plain("nearest", "int"),
    **_each("Math.random Random.nextDouble Random.nextFloat", lambda: called("chance", kind="float")),
    "Random.nextBoolean": lambda: piped(listed([TRUE, FALSE]), "random", kind="bool"),
    "Random.nextInt": lambda below=None: (
        called("chance", below, kind="int")
        if below
        else infix("-", [called("chance", constant(2**32)), constant(2**31)], "int")
    ),
}
CONSTANTS = {
    "Math.PI": math.pi,
    "Math.E": math.e,
    "Integer.MAX_VALUE": 2**31 - 1,
    "Integer.MIN_VALUE": -(2**31),
}


def method(name: str, arguments: Sequence[Code]) -> Code:
    """A method of a value, which is the first argument."""
    return _applied(_METHODS, name, arguments)


def static(name: str, arguments: Sequence[Code]) -> Code:
    return _applied(_STATIC, name, arguments)


def _applied(table: dict[str, Method], name: str, arguments: Sequence[Code]) -> Code:
    if name not in table:
        raise SpelError(f"{name}() has no equivalent")
    try:
        signature(table[name]).bind(*arguments)
    except TypeError:
        raise SpelError(f"{name}() has no equivalent with these arguments") from None
    return table[name](*arguments)


def arithmetic(sign: str, left: Code, right: Code) -> Code:
    """Java's: `+` also joins texts, and a quotient of whole numbers is whole."""
    kinds = {left.kind, right.kind}
    kind: Kind = "float" if "float" in kinds else "int" if kinds == {"int"} else "number"
    if sign == "+" and "text" in kinds:
        return infix("~", [left, right], "text")
    if sign == "+" and not kinds & {"int", "float", "number"}:
        return piped(left, "plus", right)
    if sign == "/" and kind != "float":
        return piped(left, "divide", right, kind=kind)
    return infix("**" if sign == "^" else sign, [left, right], kind)


def ordering(sign: str, left: Code, right: Code, known: Sequence[str]) -> Code:
    """In SpEL null is less than anything. That is spelt out, unless the condition has already ruled it out."""
    lesser = left if sign[0] == "<" else right
    plain = infix(sign, [left, right])
    if not lesser.nullable or lesser.text in known:
        return plain
    greater = right if sign[0] == "<" else left
    strictly = [infix("!=", [greater, NONE])] if greater.nullable and "=" not in sign else []
    return any_of([all_of([infix("==", [lesser, NONE]), *strictly]), plain])


def boolean(code: Code) -> Code:
    """SpEL's connectives give true or false, where Jinja's give one of their operands."""
    return code if code.kind == "bool" else negated(replace(negated(code), tightness=Tightness.FILTER))
