"""What a dialog skill's export says, in its old and new forms."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from dimmi.records import Record

Json = dict[str, Any]
Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda texts: [text for text in texts if text is not None])
]


class Mention(Record):
    entity: str
    location: tuple[int, int]


class Example(Record):
    text: str
    mentions: tuple[Mention, ...] = ()


class Intent(Record):
    intent: str
    examples: tuple[Example, ...] = ()


class EntityValue(Record):
    value: str
    type: str = ""
    synonyms: Texts = ()
    patterns: Texts = ()


class Entity(Record):
    entity: str
    values: tuple[EntityValue, ...] = ()


class Step(Record):
    behavior: str = ""
    """Empty in the old `go_to`, which always jumps."""
    selector: str = "condition"
    dialog_node: str = ""


class Action(Record):
    name: str = ""
    type: str = "client"
    parameters: Json = Field(default_factory=dict)
    result_variable: str = ""
    credentials: str = ""


class Node(Record):
    dialog_node: str
    type: str = "standard"
    title: str = ""
    description: str = ""
    parent: str | None = None
    previous_sibling: str | None = None
    conditions: Annotated[str, BeforeValidator(lambda given: str(given).strip())] = ""
    context: Json = Field(default_factory=dict)
    output: Annotated[
        Json, BeforeValidator(lambda given: given if isinstance(given, dict) else {"text": given})
    ] = Field(default_factory=dict)
    actions: tuple[Action, ...] = ()
    step: Step = Field(default=Step(), validation_alias=AliasChoices("next_step", "go_to"))
    event_name: str = ""
    variable: str = ""
    digress_in: str = ""
    digress_out: str = ""
    digress_out_slots: str = ""
    user_label: str = ""
    disambiguation_opt_out: bool = False
    disabled: bool = False

    @property
    def in_graph(self) -> bool:
        return self.type in ("standard", "frame", "folder")

    @property
    def slot_variable(self) -> str:
        return self.variable.strip().removeprefix("$").removeprefix("context.").strip("()")


class Header(Record):
    name: str
    value: str = ""


class Webhook(Record):
    name: str = "main_webhook"
    url: str = ""
    headers: tuple[Header, ...] = ()


class Disambiguation(Record):
    enabled: bool = False
    prompt: str = ""
    none_of_the_above_prompt: str = ""
    suggestion_text_policy: str = "title"


class Settings(Record):
    disambiguation: Disambiguation = Disambiguation()
    spelling_auto_correct: bool = False


class Skill(Record):
    name: str = ""
    description: str = ""
    language: str = "en"
    intents: tuple[Intent, ...] = ()
    entities: tuple[Entity, ...] = ()
    counterexamples: tuple[Example, ...] = ()
    dialog_nodes: tuple[Node, ...] = ()
    webhooks: tuple[Webhook, ...] = ()
    settings: Settings = Field(
        Settings(), validation_alias=AliasChoices("system_settings", "dialog_settings")
    )

    @cached_property
    def _families(self) -> dict[str | None, list[Node]]:
        families: dict[str | None, list[Node]] = {}
        for node in self.dialog_nodes:
            families.setdefault(node.parent or None, []).append(node)
        return {parent: list(_in_order(siblings)) for parent, siblings in families.items()}

    def children(self, parent: str | None) -> list[Node]:
        return self._families.get(parent, [])

    def handlers(self, parent: Node, event: str) -> list[Node]:
        return [child for child in self.children(parent.dialog_node) if child.event_name == event]


def _in_order(siblings: list[Node]) -> Iterator[Node]:
    """Along the chain of `previous_sibling`. Where an edit by hand broke it, the pieces keep the file's order."""
    after: dict[str | None, list[Node]] = {}
    for node in siblings:
        after.setdefault(node.previous_sibling or None, []).append(node)
    ids = {node.dialog_node for node in siblings}
    heads = [node for node in siblings if node.previous_sibling not in ids]
    waiting, seen = [*after.get(None, ()), *heads, *siblings][::-1], set()
    while waiting:
        if (node := waiting.pop()).dialog_node not in seen:
            seen.add(node.dialog_node)
            yield node
            waiting += after.get(node.dialog_node, [])[::-1]
