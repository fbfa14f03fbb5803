"""What `bot.yml` may say. Every scalar arrives as text and is typed here."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from dimmi.bot import expressions
from dimmi.bot.yaml_file import Cut, Folded, Unquoted
from dimmi.errors import suggest
from dimmi.nlu.data import Effort
from dimmi.nlu.languages import Language

RESERVED = (
    "confidence",
    "entities",
    "intent",
    "message",
    "now",
    "slots",
    "text",
    "variables",
    *expressions.FUNCTIONS,
)
"""Names that expressions already use, and so no variable may."""
FREE_TEXT = "text"
"""The type of a question that takes the whole message."""


def _whole(text: Any) -> Any:
    if isinstance(text, Cut):
        raise ValueError(
            f'YAML cuts this text at " #", which leaves "{text}". Put it in quotes. '
            'For a comment, leave two spaces before the "#" and one after it.'
        )
    return text


def _typed(value: Any) -> Any:
    """Unquoted `true`, `false`, `null` and numbers get their type, unless that would change their spelling."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, Unquoted) and re.fullmatch(
        r"(?i)true|false|null|-?(0|[1-9]\d{0,14})(\.\d+)?", value
    ):
        literal = json.loads(value.lower())
        if json.dumps(literal) == value.lower():
            return literal
    return None if value is None else expressions.check(str(_whole(value)))


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else () if value is None else [value]


def _lines(examples: Any) -> Any:
    if isinstance(examples, Folded):
        raise ValueError('YAML joins these lines into one. Put "|" after the colon to keep them apart.')
    return _whole(examples).split("\n") if isinstance(examples, str) else _listed(examples)


def _condition(source: Any) -> Any:
    """A comment may follow a condition closely. Only one that it leaves broken was meant as text."""
    try:
        return expressions.check(source, condition=True) if isinstance(source, str) else source
    except ValueError:
        _whole(source)
        raise


def _short_for(key: str) -> Callable[[Any], Any]:
    return lambda value: value if isinstance(value, dict) else {key: value}


def _keyed(values: Any) -> Any:
    """A list or a block of values is short for values without synonyms."""
    if isinstance(values, dict):
        return values
    listed = [_whole(value) for value in _lines(values)]
    return (
        {value.strip(): () for value in listed if value.strip()}
        if all(isinstance(v, str) for v in listed)
        else values
    )


def _variable(name: str) -> str:
    if name in RESERVED:
        raise ValueError(f'"{name}" already has a meaning in conditions and replies. Choose another name.')
    return name


def time_zone_name(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError(f'"{name[:60]}" is not a time zone. Write one such as Europe/Rome or UTC.') from None


Name = Annotated[str, Field(min_length=1)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Text = Annotated[str, BeforeValidator(_whole)]
Template = Annotated[Text, AfterValidator(expressions.check)]
Templates = Annotated[tuple[Template, ...], BeforeValidator(_listed)]
Condition = Annotated[Name, BeforeValidator(_condition)]
Variable = Annotated[Name, AfterValidator(_variable)]
Values = dict[Variable, Annotated[Any, BeforeValidator(_typed)]]
Lines = Annotated[tuple[Text, ...], BeforeValidator(_lines)]
Examples = Annotated[dict[Literal[""] | Language, Lines], BeforeValidator(_short_for(""))]
"""Lines by language. The key "" is the bot's first language."""
Synonyms = Annotated[tuple[Text, ...], BeforeValidator(_listed)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key, value in given.items():
            if key not in cls.model_fields:
                comma = (
                    value is None and "If it is the rest of a text after a comma, put that text in quotes."
                )
                raise PlacedError(
                    (key,), f'"{key}" is not a key here. {comma or suggest(key.lower(), cls.model_fields)}'
                )
        return {key: value for key, value in given.items() if value is not None}


class PlacedError(ValueError):
    """A mistake at a path below the part that is being validated."""

    def __init__(self, path: tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.path = path


class Choice(_Part):
    """A button. Pressing it, or typing its label, says the label and does what the other fields name."""

    label: Template
    value: Template | None = None
    intent: Name | None = None
    set: Values = {}


Choices = Annotated[
    tuple[Annotated[Choice, BeforeValidator(_short_for("label"))], ...], BeforeValidator(_listed)
]


class Question(_Part):
    prompt: Template
    type: Name | None = None
    buttons: Choices = ()
    keep: bool = False
    """Whether a later form takes this answer instead of asking again."""


class Node(_Part):
    name: Name | None = None
    intent: Names = ()
    when: Condition | None = None
    fallback: bool = False
    ask: dict[Variable, Annotated[Question, BeforeValidator(_short_for("prompt"))]] = {}
    set: Values = {}
    do: Name | None = None
    say: Templates = ()
    buttons: Choices = ()
    wait: bool = True
    jump: Name | None = None
    then: tuple["Node", ...] = ()


class Wording(_Part):
    """What the engine says by itself."""

    not_understood: Template | None = None
    error: Template | None = None
    cancelled: Template | None = None


class BotFile(_Part):
    format: Annotated[int, Field(ge=1)] = 1
    name: Annotated[str, Field(pattern=r"^[^/\x00-\x1f]{1,100}$")] | None = None
    language: Annotated[tuple[Language, ...], BeforeValidator(_listed), Field(min_length=1)] = ("en",)
    time_zone: Annotated[str, AfterValidator(time_zone_name)] = "UTC"
    encoder: Name | None = None
    effort: Effort = "fast"
    network: Annotated[dict[str, str], BeforeValidator(_short_for("kind"))] | None = None
    action_timeout: Annotated[float, Field(gt=0, le=300)] = 10
    include: Names = ()
    intents: dict[Name, Examples] = {}
    out_of_scope: Examples = {}
    entities: dict[Name, Annotated[dict[Name, Synonyms], BeforeValidator(_keyed)]] = {}
    patterns: dict[Name, Text] = {}
    slots: dict[Name, Name] = {}
    variables: Values = {}
    welcome: Templates = ()
    wording: Wording = Wording()
    dialog: tuple[Node, ...] = ()
