"""What `bot.yml` may say."""

# ruff: noqa: RUF012 (pydantic copies each default)

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from dimmi.bot.fields import (
    Condition,
    Data,
    Examples,
    Name,
    Names,
    Part,
    Synonyms,
    Template,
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
from dimmi.errors import suggest
from dimmi.nlu.builtin import ENTITIES
from dimmi.nlu.data import Effort
from dimmi.nlu.languages import Language

RESERVED = (
    *("confidence", "contexts", "entities", "env", "form", "intent"),
    *("last_action", "message", "now", "slots", "text", "variables"),
)
"""Names that expressions already use. A variable of such a name is read as `variables["text"]`."""
FREE_TEXT = "text"
"""The type of a question that takes the whole message."""

Repair = Literal["cancel", "correct", "digress", "hold", "let_go", "clarify", "repeat", "restart", "escalate"]
Seconds = Annotated[float, Field(gt=0, le=300)]

_LANGUAGE_KEY = re.compile(r"(?!say$|use$)[a-z]{2,3}([-_]\w{2,8})?")


def _saying(value: Any) -> Any:
    """A text, a list of replies and a mapping by language are each short for a reply with that key."""
    if not isinstance(value, dict):
        return {"say" if isinstance(value, list | tuple) else "text": value}
    if len(value) == 1 and not re.fullmatch("[a-z][\\w-]*", key := next(iter(value))):
        raise ValueError(f'YAML reads "{key}: " as a key. Put the whole text in quotes.')
    return {"languages": value} if value and all(map(_LANGUAGE_KEY.fullmatch, value)) else value


def _built_in(name: str) -> str:
    if name not in ENTITIES:
        raise ValueError(f'"{name}" is not a built-in entity. {suggest(name, ENTITIES)}')
    return name


def _repairs(value: Any) -> Any:
    switch = literal(value)
    return listed(value) if not isinstance(switch, bool) else get_args(Repair) if switch else ()


class Choice(Part):
    """A button. Pressing it, or typing its label, says the label and does what the other fields name."""

    label: Translated
    """What the user sees."""
    value: Template | None = None
    """What a client sends back, and the answer to a form's question."""
    text: Template | None = None
    """The words that are understood in place of the label."""
    intent: Template | None = None
    """The message's intent, whatever the model says."""
    slots: Values = {}
    """The message's slots, whatever the model says."""
    set: Values = {}
    """Variables to set."""
    url: Template | None = None
    """Makes the button a link, which sends no message."""


Choices = Annotated[
    tuple[Annotated[Choice, BeforeValidator(short_for("label"))], ...], BeforeValidator(listed)
]
Sayings = Annotated[tuple[Annotated["Saying", BeforeValidator(_saying)], ...], BeforeValidator(listed)]


class Saying(Part):
    """A reply, or a way to choose among replies."""

    when: Condition | None = None
    """It is said only if this holds."""
    text: Template | None = None
    """A template. It may use **bold**, *italic*, `code` and [links](https://...)."""
    image: Template | None = None
    """The URL of a picture. `text` is its caption."""
    location: bool = False
    """Asks the client to offer to share the user's location."""
    pause: Seconds | None = None
    """Seconds that the client waits before this reply."""
    payload: Value = None
    """Your own JSON for the client."""
    handoff: Value = None
    """Tells a help desk to take over: `true`, a reason, or a mapping."""
    say: Sayings = ()
    """Several replies that count as one."""
    random: Sayings = ()
    """One of these, by chance."""
    cycle: Sayings = ()
    """One of these, the next each time."""
    languages: dict[Language, Sayings] = {}
    """Replies by language."""
    use: Template | None = None
    """The name of one of the bot's `responses`."""
    buttons: Choices = ()
    """Buttons under this reply."""


class Act(Part):
    """A call of a function in actions.py or of a webhook, or the saying of one of the bot's `responses`."""

    action: Name
    """The name of a function, a webhook or a response."""
    send: Values = {}
    """The call's arguments."""
    into: Name | None = None
    """The variable that takes the whole result."""
    optional: bool = False
    """Whether the turn goes on if the action fails."""
    backup: Sayings = ()
    """Said if the action fails or gives no reply. It makes the action optional."""


class Case(Part):
    """What a node does. In a list of cases, the first whose `when` holds is the one that runs."""

    when: Condition | None = None
    """A condition that must hold."""
    set: Values = {}
    """Variables to set, in order."""
    contexts: dict[Name, Annotated[int, Field(ge=0)]] = {}
    """Flags that last for so many messages. 0 ends one."""
    do: Annotated[
        tuple[Annotated[Act, BeforeValidator(short_for("action"))], ...], BeforeValidator(listed)
    ] = ()
    """Actions to call, in order."""
    say: Sayings = ()
    """One reply or a list of them."""
    buttons: Choices = ()
    """Buttons under the last reply."""
    suggest: Annotated[int, Field(ge=0, le=10)] = 0
    """Adds buttons for so many of the nearest requests."""
    cases: tuple["Case", ...] = ()
    """The first of these whose `when` holds runs next."""
    next: Literal["ask_again", "skip", "finish", "cancel", "wait"] | None = None
    """What the open form does."""
    forget: bool = False
    """Drops whatever a digression was to return to."""
    restart: bool = False
    """Forgets the whole conversation."""
    jump: Name | None = None
    """The node to go on with."""
    at: Literal["reply", "condition", "input"] = "reply"
    """Whether the jump fires its node, tries it and its later siblings, or does so with the next message."""


class Question(Part):
    prompt: Sayings = ()
    """The question."""
    retry: Sayings = ()
    """Said in place of the prompt after a message that was no answer."""
    type: Name | None = None
    """An entity, or `text` for the whole message."""
    buttons: Choices = ()
    """Answers to offer."""
    when: Condition | None = None
    """The question counts only while this holds."""
    required: bool = True
    """`false` takes an answer if one is given, and never asks."""
    default: Value = None
    """The answer, in place of asking."""
    keep: bool = False
    """Whether a later form takes this answer instead of asking again."""
    many: bool = False
    """Takes every value in the message, as a list."""
    eager: bool = False
    """Takes a value of its type before it is asked, although another question has that type."""
    accept: Condition | None = None
    """A message answers the question if this holds, in place of `type`."""
    value: Value = None
    """The answer when `accept` holds."""
    valid: Condition | None = None
    """An answer is refused unless this holds."""
    invalid: Sayings = ()
    """Said when an answer is refused."""
    found: tuple[Case, ...] = ()
    """Cases for a message that answers."""
    missed: tuple[Case, ...] = ()
    """Cases for a message that does not."""


Leaving = Literal["any", "returning", "no_return", "never"]


class Node(Case):
    name: Name | None = None
    """For jumps and logs."""
    id: Name | None = None
    """What older logs call the node."""
    label: Translated = {}
    """The node's button when the bot asks what was meant."""
    intent: Names = ()
    """The node accepts only this intent, or one of this list."""
    fallback: bool = False
    """Logs the turn as not understood."""
    folder: bool = False
    """Only groups the nodes in `then`, which are tried as if they stood in its place."""
    disabled: bool = False
    """The node never fires."""
    ask: dict[Name, Annotated[Question, BeforeValidator(short_for("prompt"))]] = {}
    """A form: the variables that the node needs."""
    intro: Sayings = ()
    """Said in place of the first prompt if the form starts empty."""
    confirm: Sayings = ()
    """A question of yes or no, once the form has its answers."""
    handlers: tuple[Case, ...] = ()
    """Cases for any message while the form is open."""
    digress_in: Literal["stays", "returns", "never"] | None = None
    """Whether the conversation goes back to what this top-level node interrupts."""
    digress_out: Leaving = "any"
    """Which top-level nodes may interrupt while the children wait."""
    digress_form: Leaving | None = None
    """Which top-level nodes may interrupt the form."""
    record: str | None = None
    """The one action that the node counts as in the history."""
    aside: bool = False
    """Hides the turn from `after`."""
    wait: bool = True
    """`false` tries the children on this message instead of the next."""
    then: tuple["Node", ...] = ()
    """The node's children."""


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
    redo: Sayings | None = None
    kept: Sayings | None = None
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
