"""The files of an exported agent, as records."""

# ruff: noqa: RUF012 (pydantic copies each default)

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

from dimmi.errors import DimmiError
from dimmi.importers.source import Source
from dimmi.nlu.languages import Language
from dimmi.records import Record, parse

NORMAL_PRIORITY = 500_000
USUAL_THRESHOLD = 0.3

_REMEDY = "Export the agent again."
_BY_LANGUAGE = re.compile(r"(.*)_(?:usersays|entries)_([A-Za-z]{2,3}(?:-\w+)?)\.(?i:json)")


def _or_only(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


ContextName = Annotated[str, AfterValidator(str.lower)]
"""Dialogflow ignores the case of these."""


class _Part(Record):
    model_config = ConfigDict(alias_generator=to_camel)


class Piece(_Part):
    text: str = ""
    alias: str = ""
    meta: str = ""


class Phrase(_Part):
    data: list[Piece] = []
    is_template: bool = False
    lang: Language | None = None

    @property
    def aliases(self) -> list[str]:
        """The parameter of each piece, which is "" for plain words."""
        return [piece.alias for piece in self.data if piece.text.strip()]


class Prompt(_Part):
    value: str = ""
    lang: Language | None = None


class Parameter(_Part):
    name: str = ""
    data_type: str = ""
    value: str = ""
    default_value: str = ""
    required: bool = False
    is_list: bool = False
    prompts: list[Annotated[Prompt, _or_only("value")]] = []


class Context(_Part):
    name: ContextName
    lifespan: int = 5


class Response(_Part):
    action: str = ""
    reset_contexts: bool = False
    affected_contexts: list[Annotated[Context, _or_only("name")]] = []
    parameters: list[Parameter] = []
    messages: list[dict[str, Any]] = []
    speech: str | list[str] = []


class Event(_Part):
    name: str


class Intent(_Part):
    name: str
    contexts: list[ContextName] = []
    responses: list[Response] = []
    events: list[Annotated[Event, _or_only("name")]] = []
    user_says: list[Phrase] = []
    priority: int = NORMAL_PRIORITY
    auto: bool = True
    fallback_intent: bool = False
    webhook_used: bool = False
    webhook_for_slot_filling: bool = False
    end_interaction: bool = False
    live_agent_handoff: bool = False
    condition: str = ""
    conditional_responses: list[Any] = []
    conditional_followup_events: list[Any] = []

    @property
    def response(self) -> Response:
        return self.responses[0] if self.responses else Response()

    @property
    def parameters(self) -> list[Parameter]:
        return [parameter for parameter in self.response.parameters if parameter.name]

    def has_bare(self, parameter: Parameter) -> bool:
        return any(phrase.aliases == [parameter.name] for phrase in self.user_says)

    def always_has(self, parameter: Parameter) -> bool:
        return bool(self.user_says) and all(parameter.name in phrase.aliases for phrase in self.user_says)

    def copies(self, parameter: Parameter) -> bool:
        """Whether its value is another parameter's, as in `$date.original`."""
        other = parameter.value.removeprefix("$").partition(".")[0]
        return other != parameter.name and any(each.name == other for each in self.parameters)

    @property
    def where(self) -> str:
        return f'intent "{self.name}"'


class Entry(_Part):
    value: str = ""
    synonyms: list[str] = []


class Entity(_Part):
    name: str
    is_regexp: bool = False
    automated_expansion: bool = False
    entries: list[Entry] = []


class Webhook(_Part):
    url: str = ""
    username: str = ""
    password: str = ""
    headers: dict[str, str] = {}
    cloud_functions_enabled: bool = False


class Agent(_Part):
    language: Language | None = None
    supported_languages: list[Language] = []
    default_timezone: str = ""
    webhook: Webhook = Webhook()
    enabled_knowledge_base_names: list[str] = []
    enabled_domain_features: list[str] = []
    analyze_query_text_sentiment: bool = False
    ml_min_confidence: float | None = None
    one_platform_api_version: str = ""


def read_agent(source: Source, folder: Path) -> Agent:
    path = folder / "agent.json"
    settings = source.json(path) if path in source.files else {}
    if "defaultLanguageCode" in settings:
        raise DimmiError(
            f"{path}: this is a Dialogflow CX agent, made of flows and pages. Only ES agents import."
        )
    return parse(Agent, settings, str(path), _REMEDY)


def read_intents(source: Source, folder: Path) -> list[Intent]:
    return [
        parse(Intent, data, where, _REMEDY) for where, data in _joined(source, folder / "intents", "userSays")
    ]


def read_entities(source: Source, folder: Path) -> list[Entity]:
    return [
        parse(Entity, data, where, _REMEDY) for where, data in _joined(source, folder / "entities", "entries")
    ]


def _joined(source: Source, folder: Path, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each file with the lists that lie beside it, one for each language. Old exports hold these inside."""
    files = {
        path: source.json(path)
        for path in source.files
        if path.parent == folder and path.suffix.lower() == ".json"
    }
    lists: dict[str, list[Any]] = defaultdict(list)
    for path, data in files.items():
        if isinstance(data, list) and (named := _BY_LANGUAGE.fullmatch(path.name)):
            lists[named[1]] += [{**item, "lang": named[2]} for item in data]
    for path, data in files.items():
        if isinstance(data, dict):
            yield str(path), data | {key: [*(data.get(key) or ()), *lists.pop(path.stem, ())]}
    for name, items in lists.items():
        yield str(folder / name), {"name": name, key: items}
