"""The kinds of value in a bot's files. Every scalar arrives as text and is typed here."""

import json
import math
import re
from collections.abc import Callable
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from dimmi.bot import expressions
from dimmi.bot.validation import already_checked
from dimmi.bot.yaml_file import Cut, Folded, Joined, Unquoted
from dimmi.nlu.languages import language_code

_LITERAL = re.compile(r"(?ai)true|false|null|-?(0|[1-9]\d{0,999})(\.\d+)?(?P<exponent>e[-+]\d+)?")


def whole(text: Any) -> Any:
    if isinstance(text, Cut):
        raise ValueError(
            f'YAML cuts this text at " #", which leaves "{text}". Put it in quotes. '
            'For a comment, leave two spaces before the "#" and one after it.'
        )
    if isinstance(text, Joined):
        raise ValueError(
            f'YAML joins the next line to this text, which gives "{text[:60]}". '
            "Line that up with its like, and put a space after a colon. Or put the text in quotes."
        )
    return text


def is_literal(text: str) -> bool:
    """Whether it is `true`, `false`, `null` or a number, unless that would change a code such as 1.10 or 12e4."""
    if not (parts := _LITERAL.fullmatch(text)):
        return False
    value = json.loads(text.lower())
    return math.isfinite(value) if parts["exponent"] else json.dumps(value) == text.lower()


def literal(value: Any, check: Callable[[str], str] = str) -> Any:
    """Data with its unquoted literals typed."""
    if isinstance(value, dict):
        return {key: literal(item, check) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [literal(item, check) for item in value]
    if isinstance(value, Unquoted) and is_literal(value):
        return json.loads(value.lower())
    return check(str(whole(value))) if isinstance(value, str) else value


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else () if value is None else [value]


def short_for(key: str) -> Callable[[Any], Any]:
    return lambda value: value if isinstance(value, dict) else {key: value}


def _one(value: Any) -> Any:
    if type(value) is Unquoted and ", " in value:
        raise ValueError(f'"{value[:60]}" is read as one value. Put several in [ ], or this one in quotes.')
    return value


def keyed(values: Any) -> Any:
    """A list or a block of values is short for values without synonyms."""
    if isinstance(values, dict):
        return values
    items = [whole(value) for value in _lines(_one(values))]
    return (
        {value.strip(): () for value in items if value.strip()}
        if all(isinstance(v, str) for v in items)
        else values
    )


def time_zone_name(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError(f'"{name[:60]}" is not a time zone. Write one such as Europe/Rome or UTC.') from None


def _lines(examples: Any) -> Any:
    if isinstance(examples, Folded):
        raise ValueError('YAML joins these lines into one. Put "|" after the colon to keep them apart.')
    return whole(examples).split("\n") if isinstance(examples, str) else listed(examples)


def _template(source: str) -> str:
    return source if already_checked.get() else expressions.check(source)


def _value(value: Any) -> Any:
    return value if already_checked.get() else literal(value, expressions.check)


def _condition(source: Any) -> Any:
    """A comment may follow a condition closely. Only one that it leaves broken was meant as text."""
    if already_checked.get() or not isinstance(source, str):
        return source
    try:
        return expressions.check(source, condition=True)
    except ValueError:
        whole(source)
        raise


Name = Annotated[str, Field(min_length=1)]
Names = Annotated[tuple[Name, ...], BeforeValidator(listed)]
Text = Annotated[str, BeforeValidator(whole)]
Template = Annotated[Text, AfterValidator(_template)]
_LanguageKey = Annotated[str, AfterValidator(lambda code: code and language_code(code))]
Translated = Annotated[dict[_LanguageKey, Template], BeforeValidator(short_for(""))]
"""A template by language. The key "" is every language."""
Condition = Annotated[Name, BeforeValidator(_condition)]
Value = Annotated[Any, BeforeValidator(_value)]
"""Any data, with templates in its texts."""
Values = dict[Name, Value]
Data = Annotated[Any, BeforeValidator(lambda value: literal(value))]
"""Any data, taken as it is."""
Lines = Annotated[tuple[Text, ...], BeforeValidator(_lines)]
Examples = Annotated[dict[_LanguageKey, Lines], BeforeValidator(short_for(""))]
"""Lines by language. The key "" is the bot's first language."""
Synonyms = Annotated[tuple[Text, ...], BeforeValidator(listed), BeforeValidator(_one)]
