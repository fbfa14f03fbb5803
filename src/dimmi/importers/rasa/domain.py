"""A project's domain, the same whether Rasa 2 or Rasa 3 wrote it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dimmi.bot.fields import listed
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.file import File, names_in, typed
from dimmi.importers.rasa.project import Project

DEACTIVATE = "action_deactivate_loop"
DEFAULT_FALLBACK = "action_default_fallback"
RESTART = "action_restart"
SESSION_START = "action_session_start"
TWO_STAGE = "action_two_stage_fallback"
ASK_AFFIRMATION = "action_default_ask_affirmation"
BUILT_IN_RESPONSES = {
    DEACTIVATE: None,
    DEFAULT_FALLBACK: "utter_default",
    RESTART: "utter_restart",
    SESSION_START: None,
    "action_back": "utter_back",
    "action_default_ask_rephrase": "utter_ask_rephrase",
    "action_revert_fallback_events": None,
    "action_unlikely_intent": None,
}
"""Rasa's own actions, each with the response that it says."""
OTHER = "__other__"
"""What stories call a value that a categorical slot does not list."""


@dataclass(frozen=True, slots=True)
class Mapping:
    """One way in which a message fills a slot."""

    type: str
    entity: str | None = None
    """With its role and group, as `slot_for` names it."""
    value: Any = None
    intents: tuple[str, ...] = ()
    not_intents: tuple[str, ...] = ()
    conditions: tuple[tuple[str | None, str | None], ...] = ()
    """Each an active form and the slot that it asks for. One of them must hold."""
    action: str | None = None


@dataclass(slots=True)
class Slot:
    type: str
    steers: bool
    """Whether rules and stories see it."""
    values: tuple[Any, ...] = ()
    initial: Any = None
    mappings: list[Mapping] = field(default_factory=list)
    limits: tuple[float, float] = (0, 1)

    def level(self, value: Any) -> float | None:
        """What a story can tell of a float slot's number. Beyond a limit, all are alike."""
        low, high = self.limits
        return min(high, max(low, value)) if self.type == "float" and type(value) in (int, float) else None

    def feature(self, value: Any) -> Any:
        """What a story can tell of a value: None for unset, else which category, which truth, or just True."""
        if value is None or (self.type == "list" and not value):
            return None
        if self.type == "categorical":
            return next((one for one in self.values if str(one).lower() == str(value).lower()), OTHER)
        return str(value).strip().lower() in ("true", "1", "1.0") if self.type == "bool" else True


@dataclass(frozen=True, slots=True)
class Form:
    where: str
    slots: tuple[str, ...]
    ignored_intents: tuple[str, ...]


@dataclass(slots=True)
class Domain:
    version: int = 3
    intents: dict[str, dict[str, Any]] = field(default_factory=dict)
    entities: dict[str, bool] = field(default_factory=dict)
    """Whether rules and stories see each."""
    slots: dict[str, Slot] = field(default_factory=dict)
    forms: dict[str, Form] = field(default_factory=dict)
    responses: dict[str, tuple[str, list[Any]]] = field(default_factory=dict)
    """The place and the variants of each."""
    actions: list[str] = field(default_factory=list)
    """Those that run on the action server."""
    session: dict[str, Any] = field(default_factory=dict)
    roles: dict[str, dict[str, str]] = field(default_factory=dict)
    """The entity, role and group behind each name that `slot_for` has made up."""

    def slot_for(self, entity: Any, role: Any = None, group: Any = None) -> str:
        """A slot in dimmi is an entity in a role: `city` with the role `from` is `city_from`."""
        parts = {"entity": entity, "role": role, "group": group}
        given = {key: str(part) for key, part in parts.items() if part is not None}
        name = names.slot("_".join(given.values()))
        if name != entity:
            self.roles[name] = given
        return name

    def entity_of(self, slot: str) -> str:
        return self.roles[slot]["entity"] if slot in self.roles else slot

    def sees(self, intent: str, slot: str) -> bool:
        """Whether an entity makes a difference to what follows an intent."""
        settings, entity = self.intents.get(intent, {}), self.entity_of(slot)
        used = settings.get("use_entities", True)
        return (
            self.entities.get(entity, False)
            and (used is True or entity in names_in(used))
            and entity not in names_in(settings.get("ignore_entities"))
        )

    def is_form(self, action: str) -> bool:
        return action in self.forms or (action == TWO_STAGE and action not in self.actions)

    def validator(self, form: str) -> str | None:
        """The action that checks a form's answers. A form that is listed among the actions is all code."""
        return next((name for name in (form, f"validate_{form}") if name in self.actions), None)


def read_domain(project: Project, draft: Draft) -> Domain:
    domain = Domain(version=2 if _is_rasa_2(project) else 3)
    for file in project.domain:
        domain.intents |= {name: typed(value) or {} for _, name, value in file.named("intents")}
        for _, name, value in file.named("entities"):
            domain.entities[name] = (typed(value) or {}).get("influence_conversation", True)
        domain.responses |= {name: (where, listed(value)) for where, name, value in file.named("responses")}
        domain.actions += [name for _, name, _ in file.named("actions") if not name.startswith("utter_")]
        domain.session |= typed(file.tree.get("session_config")) or {}
        for where, name, value in file.named("slots"):
            domain.slots[name] = _slot(where, name, value or {}, domain, draft)
    domain.actions = list(dict.fromkeys(domain.actions))
    domain.slots.setdefault("requested_slot", Slot("any", steers=False))
    for file in project.domain:
        _read_forms(file, domain, draft)
        if domain.version == 2 and (typed(file.tree.get("config")) or {}).get(
            "store_entities_as_slots", True
        ):
            for _, name, value in file.named("slots"):
                if (typed(value) or {}).get("auto_fill", True) and name in domain.entities:
                    domain.slots[name].mappings.append(Mapping("from_entity", domain.slot_for(name)))
    return domain


def _is_rasa_2(project: Project) -> bool:
    """Rasa 3 requires mappings on every slot. The `version` line is often missing or stale."""
    slots = [value or {} for file in project.domain for _, _, value in file.named("slots")]
    return bool(slots) and not any("mappings" in slot for slot in slots)


def _slot(where: str, name: str, given: dict[str, Any], domain: Domain, draft: Draft) -> Slot:
    plain = typed(given)
    kind = (
        str(plain.get("type", "any"))
        .rpartition(".")[2]
        .lower()
        .removesuffix("slot")
        .replace("boolean", "bool")
    )
    steers = plain.get("influence_conversation", True) and kind not in ("any", "unfeaturized")
    if steers and kind not in ("text", "bool", "categorical", "list", "float"):
        draft.notice(where, f'stories tell only whether the {kind} slot "{name}" is set, not its value.')
    mappings = [_mapping(each, domain) for each in listed(given.get("mappings"))]
    values, limits = (
        tuple(listed(plain.get("values"))),
        (plain.get("min_value", 0), plain.get("max_value", 1)),
    )
    return Slot(kind, steers, values, plain.get("initial_value"), mappings, limits)


def _mapping(given: dict[str, Any], domain: Domain) -> Mapping:
    plain = typed(given)
    return Mapping(
        type=plain["type"],
        entity=plain.get("entity")
        and domain.slot_for(plain["entity"], plain.get("role"), plain.get("group")),
        value=plain.get("value"),
        intents=names_in(given.get("intent")),
        not_intents=names_in(given.get("not_intent")),
        conditions=tuple(
            (each.get("active_loop"), each.get("requested_slot")) for each in listed(plain.get("conditions"))
        ),
        action=plain.get("action"),
    )


def _read_forms(file: File, domain: Domain, draft: Draft) -> None:
    for where, name, given in file.named("forms"):
        given = dict(given or {})
        ignored = names_in(given.pop("ignored_intents", None))
        # Before Rasa 2.6 the slots stood directly under the form.
        required = given.pop("required_slots") or {} if "required_slots" in given else given
        for stray in given if given is not required else ():
            draft.lose(
                where, f'"{stray}" of the form "{name}" is outside `required_slots`. Rasa ignores it too.'
            )
        domain.forms[name] = Form(where, names_in(list(required)), ignored)
        for slot in domain.forms[name].slots:
            known = domain.slots.setdefault(slot, Slot("any", steers=False))
            if isinstance(required, dict):
                known.mappings += _form_mappings(name, slot, listed(required[slot]), domain)


def _form_mappings(form: str, slot: str, given: list[Any], domain: Domain) -> Iterator[Mapping]:
    """Rasa 2's mappings, under the conditions that `rasa data migrate` would give them."""
    for mapping in (_mapping(each, domain) for each in given):
        any_question = mapping.type in ("from_entity", "from_trigger_intent")
        yield replace(mapping, conditions=((form, None if any_question else slot),))
