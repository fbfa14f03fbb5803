"""Foreign names and texts, as a bot's file and its expressions have to spell them."""

import json
import re
from typing import Any

from dimmi.bot.nodes import RESERVED
from dimmi.nlu.languages import language_code

_KEYWORDS = "and else false False if in is none None not or true True self loop".split()
_VENDOR = re.compile(r"^@?(?:sys[-.]|amazon\.|snips/|wit[$/]|builtin\.|quantity\.|datetime\.)?")
_BUILT_IN = {
    "number": "number number-integer cardinal four_digit_number",
    "ordinal": "ordinal ordinalv2",
    "date": "date date-period dateperiod daterange datetime datetimev2 date-time",
    "time": "time time-period timeperiod timerange",
    "duration": "duration",
    "money": "money currency unit-currency amount-of-money amount_of_money amountofmoney",
    "percentage": "percentage",
    "email": "email",
    "phone": "phone phone-number phone_number phonenumber",
    "url": "url",
}
_ENTITY_OF = {name: entity for entity, names in _BUILT_IN.items() for name in names.split()}


def builtin(name: str) -> str | None:
    """The built-in entity that stands for a platform's own, such as `date` for `@sys.date`."""
    return _ENTITY_OF.get(_VENDOR.sub("", name.lower()))


def language(code: object) -> str | None:
    try:
        return language_code(str(code))
    except ValueError:
        return None


def variable(name: str) -> str:
    """The name itself, unless expressions already use it."""
    return f"{name}_" if name in RESERVED else name


def slot(name: str) -> str:
    """A name that the marks of an example can hold."""
    return re.sub(r"[():\s]+", "_", name.strip()) if re.search(r"[():\n]", name) else name.strip()


def reference(name: str, holder: str | None = None) -> str:
    """The expression that reads a variable, or a key of `holder`."""
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and name not in _KEYWORDS:
        return f"{holder}.{name}" if holder else name
    return f"{holder or 'variables'}[{quoted(name)}]"


def printed(name: str) -> str:
    """The template that gives a variable's value."""
    return f"{{{{ {reference(name)} }}}}"


def quoted(value: Any) -> str:
    """The expression for a JSON value."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(quoted, value))}]"
    if isinstance(value, dict):
        return "{" + "".join(f"{quoted(key)}: {quoted(item)}, " for key, item in value.items())[:-2] + " }"
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def literal(text: str) -> str:
    """A template that prints this text, even if an expression follows it."""
    return re.sub(r"\{(?=[{%#]|\Z)", '{{ "{" }}', text)
