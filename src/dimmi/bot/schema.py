"""What `bot.yml` may say at its top level."""

# ruff: noqa: RUF012 (pydantic copies each default)

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from dimmi.bot.fields import (
    Condition,
    Data,
    Examples,
    Name,
    Names,
    Synonyms,
    Text,
    Translated,
    Value,
    Values,
    keyed,
    listed,
    literal,
    short_for,
    time_zone_name,
)
from dimmi.bot.nodes import Node
from dimmi.bot.replies import Sayings, Seconds
from dimmi.bot.validation import Part
from dimmi.errors import suggest
from dimmi.nlu.builtin import ENTITIES
from dimmi.nlu.data import Effort
from dimmi.nlu.languages import Language

Repair = Literal["cancel", "correct", "digress", "hold", "let_go", "clarify", "repeat", "restart", "escalate"]


def _built_in(name: str) -> str:
    if name not in ENTITIES:
        raise ValueError(f'"{name}" is not a built-in entity. {suggest(name, ENTITIES)}')
    return name


def _repairs(value: Any) -> Any:
    switch = literal(value)
    return listed(value) if not isinstance(switch, bool) else get_args(Repair) if switch else ()


class Filling(Part):
    """A way for a variable to get its value from any message."""

    intent: Names = ()
    """Only a message of one of these intents."""
    not_intent: Names = ()
    """Never a message of one of these intents."""
    when: Condition | None = None
    """A condition that must hold."""
    slot: Name | None = None
    """The slot, or else the entity, whose last value is taken."""
    many: bool = False
    """Takes every value of the slot, as a list."""
    value: Value = None
    """The value, if no `slot` gives it."""


class Webhook(Part):
    """An action on another server. `${NAME}` in `url`, `headers` and `body` is an environment variable."""

    url: Text
    """Where the POST goes."""
    enabled: bool = True
    """`false` fails its actions without calling it."""
    protocol: Literal["dimmi", "plain", "rasa", "dialogflow"] = "dimmi"
    """The form of requests and answers."""
    actions: Names = ()
    """The names in `do` that it serves, besides its own."""
    headers: dict[Name, Text] = {}
    """Headers that are added to every request."""
    body: dict[Name, Data] = {}
    """Fields that are added to every request."""
    timeout: Seconds | None = None
    """Seconds, in place of `action_timeout`."""
    options: dict[Name, Data] = {}
    """Settings of the protocol."""


class Escalation(Part):
    after: Annotated[int, Field(ge=1)] = 3
    """Fallbacks in a row."""
    jump: Name | None = None
    """The node that takes over, in place of the built-in hand-off."""


class Idle(Part):
    minutes: Annotated[float, Field(gt=0)]
    """A conversation starts afresh after this long without a message."""
    carry_over: Names = ()
    """The variables that outlive it. `all` is every one."""


class Wording(Part):
    """What the engine says by itself."""

    not_understood: Sayings | None = None
    error: Sayings | None = None
    cancelled: Sayings | None = None
    invalid: Sayings | None = None
    change: Sayings | None = None
    corrected: Sayings | None = None
    redo: Sayings | None = None
    kept: Sayings | None = None
    waiting: Sayings | None = None
    clarify: Sayings | None = None
    rephrase: Sayings | None = None
    restarted: Sayings | None = None
    escalated: Sayings | None = None
    automated: Sayings | None = None
    yes: Translated | None = None
    no: Translated | None = None
    neither: Translated | None = None


class BotFile(Part):
    format: Annotated[int, Field(ge=1)] = 1
    """The version of this format."""
    name: Annotated[str, Field(pattern=r"^[^/\x00-\x1f]{1,100}$")] | None = None
    """The bot's name in URLs and logs, if not its folder's."""
    language: Annotated[tuple[Language, ...], BeforeValidator(listed), Field(min_length=1)] = ("en",)
    """A language code, or a list with the main one first."""
    time_zone: Annotated[str, AfterValidator(time_zone_name)] = "UTC"
    """The zone of "tomorrow" and `now`, until a message gives the user's own."""
    encoder: Name | None = None
    """A sentence encoder's name or folder, or `none`."""
    effort: Effort = "fast"
    """`best` trains longer for more accuracy."""
    network: Annotated[dict[str, str], BeforeValidator(short_for("kind"))] | None = None
    """A network other than the default, and its settings."""
    repair: Annotated[tuple[Repair, ...], BeforeValidator(_repairs)] = get_args(Repair)
    """What the engine handles by itself: `true`, `false`, or a list."""
    disclose: bool = True
    """Whether the bot says that it is automated, at the start and when asked."""
    opening: bool = False
    """Whether a conversation starts by walking the dialog with an empty message."""
    dead_end: Literal["top", "stop"] = "top"
    """What follows when no node accepts after `wait: false` or a jump to a condition."""
    escalation: Escalation = Escalation()
    """What happens after several fallbacks in a row."""
    idle: Annotated[Idle, BeforeValidator(short_for("minutes"))] | None = None
    """Minutes of silence after which a conversation starts afresh."""
    history: Annotated[int, Field(ge=0, le=200)] = 0
    """How many past events a conversation keeps for `after` and for actions."""
    action_timeout: Seconds = 10
    """Seconds that one action may take."""
    webhooks: dict[Name, Annotated[Webhook, BeforeValidator(short_for("url"))]] = {}
    """Actions on other servers, by name."""
    include: Names = ()
    """More files of the bot's folder, by name or pattern."""
    intents: dict[Name, Examples] = {}
    """Each intent's examples, one a line. [words](slot) marks a value."""
    requires: dict[Name, Names] = {}
    """The contexts without which an intent is not heard."""
    out_of_scope: Examples = {}
    """Sentences to turn away."""
    reject: bool = True
    """Whether a message may be out of scope. If not, each gets its likeliest intent."""
    entities: dict[Name, Annotated[dict[Name, Synonyms], BeforeValidator(keyed)]] = {}
    """Types of value: each one's values, with their synonyms."""
    patterns: dict[Name, Text] = {}
    """Types of value that a regular expression finds."""
    built_in: Annotated[tuple[Annotated[Name, AfterValidator(_built_in)], ...], BeforeValidator(listed)] = (
        ENTITIES
    )
    """The built-in entities that the bot listens for."""
    overlapping: bool = False
    """Whether the same words may be a value of several entities."""
    slots: dict[Name, Name] = {}
    """The entity of each slot that is not named after one."""
    variables: Values = {}
    """The first value of each variable."""
    fill: dict[Name, Annotated[tuple[Filling, ...], BeforeValidator(listed)]] = {}
    """Variables that any message may set."""
    responses: dict[Name, Sayings] = {}
    """Replies by name, for `use` and `do`."""
    welcome: Sayings = ()
    """Said once, at the start of a conversation."""
    wording: Wording = Wording()
    """Other words for what the engine says by itself."""
    dialog: tuple[Node, ...] = ()
    """The top-level nodes. The first that accepts a message fires."""
