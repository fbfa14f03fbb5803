"""JSON Schemas of a bot's files for editors, generated from the models that read those files."""

import ast
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from dimmi.bot.loading import bot_file, read_bot
from dimmi.bot.schema import BotFile
from dimmi.bot.scripts import ScriptFile
from dimmi.files import matching, read_text
from dimmi.replacing import replacing_in

Kind = Literal["bot", "tests"]

FOLDER = ".schema"
MODELINE = "# yaml-language-server: $schema="

_KEY, _TEXT = "x-key", "probe"
_LIST = {"type": "array"}
_BY_LANGUAGE = {
    "type": "object",
    "minProperties": 1,
    "patternProperties": {r"^[a-z]{2,3}([-_]\w{2,8})?$": {}},
    "additionalProperties": False,
}
_PROBES = (
    (_TEXT, {"type": ["string", "number", "boolean"]}),
    ([_TEXT], _LIST),
    ({"en": _TEXT}, _BY_LANGUAGE),
)
"""Values that may be short for something, each with the schema of its kind."""


def json_schema(kind: Kind = "bot") -> dict[str, Any]:
    """What a `bot.yml`, or a file of conversation tests, may say."""
    model = ScriptFile if kind == "tests" else BotFile
    schema = model.model_json_schema(schema_generator=_AsWritten)
    schema = json.loads(json.dumps(schema), object_hook=_pointed)
    return {"$schema": _AsWritten.schema_dialect, **schema, "title": f"dimmi {kind}"}


def with_schemas(files: Mapping[str, str]) -> dict[str, str]:
    """A bot's files by their paths in its folder, with both schemas added and named in each YAML file."""
    linked = dict(files)
    for name, text in files.items():
        if name.endswith((".yml", ".yaml")) and name != "settings.yml":
            kind: Kind = "tests" if name.startswith("tests/") else "bot"
            rest = text.partition("\n")[2] if text.startswith(MODELINE) else text
            linked[name] = f"{MODELINE}{'../' * name.count('/')}{FOLDER}/{kind}.json\n{rest}"
    return linked | {f"{FOLDER}/{kind}.json": _written(kind) for kind in get_args(Kind)}


def link_schemas(bot: str | Path) -> list[Path]:
    """Give an existing bot's files the schemas of this release. Returns the files that changed."""
    include, main = read_bot(bot).file.include, bot_file(bot)
    assert main is not None
    folder = main.parent
    found = {main, *matching(folder, *include, "tests/**/*.y*ml")}
    linked = with_schemas({path.relative_to(folder).as_posix(): read_text(path) for path in sorted(found)})
    changed = [n for n, text in linked.items() if not (folder / n).exists() or read_text(folder / n) != text]
    with replacing_in(folder, changed) as new:
        for name in changed:
            new[name].write_text(linked[name], encoding="utf-8")
    return [folder / name for name in changed]


@cache
def _written(kind: Kind) -> str:
    return json.dumps(json_schema(kind), separators=(",", ":")) + "\n"


class _AsWritten(GenerateJsonSchema):
    """Describes what an author may write, which is more than what the models hold once they have read it."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        # An editor types `12` and `true`, which dimmi reads as text.
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {
            "anyOf": [{"type": "boolean"}, {"pattern": "^([Yy]es|[Nn]o|[Oo]n|[Oo]ff)$", "type": "string"}]
        }

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        # The format "date-time" would demand seconds and a zone.
        return {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d"}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        values = schema.get("values_schema")
        return {"type": "object", "additionalProperties": self.generate_inner(values) if values else True}

    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        described: JsonSchemaValue = {**super().model_fields_schema(schema), "additionalProperties": False}
        for key, field in described["properties"].items():
            if key not in described.get("required", ()):
                # A key with nothing after it is as if it were absent.
                notes = {note: field.pop(note) for note in ("description", "default") if note in field}
                described["properties"][key] = self.get_union_of_schemas([field, {"type": "null"}]) | notes
        return described

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for key, note in _notes_of(schema["cls"]).items():
            described["properties"][key]["description"] = note
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """A short form is found by trying it, so that the schema cannot fall behind the reader."""
        full = super().function_before_schema(schema)
        if schema.get("json_schema_input_schema"):
            return full
        expand: Any = schema["function"]["function"]
        text, forms = self.str_schema(core_schema.str_schema()), [full]
        for probe, shape in _PROBES:
            match _tried(expand, probe):
                case [only] if only == probe:
                    # One item in place of the list. An item that is itself a list would recur without end.
                    item = full.get("items", {})
                    forms += [each for each in item.get("anyOf", [item]) if each.get("if") != _LIST]
                case dict(made) if made != probe and probe in made.values():
                    # With `allOf`, editors take the part for the best match and stop completing keys.
                    forms.append({**shape, "if": shape, "then": _part(full, next(iter(made)))})
                case dict(made) if _TEXT in made:
                    forms += [text, {"type": "array", "items": text}]
        if len(forms) > 1 and _tried(expand, None) is not None:
            forms.append({"type": "null"})
        if _tried(expand, False) == ():
            forms.append({"type": "boolean"})
        return self.get_union_of_schemas(forms)


def _tried(expand: Callable[[Any], Any], value: Any) -> Any:
    try:
        return expand(value)
    except ValueError:
        return None


def _part(whole: JsonSchemaValue, key: str) -> Any:
    """The schema of one key of a mapping. Pydantic allows no pointer into a model, so `_pointed` ends the job."""
    if "$ref" in whole:
        return {"$ref": whole["$ref"], _KEY: key}
    return whole.get("properties", {}).get(key) or whole.get("additionalProperties", {})


def _pointed(schema: dict[str, Any]) -> dict[str, Any]:
    return {"$ref": f"{schema['$ref']}/properties/{schema[_KEY]}"} if _KEY in schema else schema


def _notes_of(model: type) -> dict[str, str]:
    """The docstring under each field. Pydantic would read these at every start of the program."""
    bases = (base for base in reversed(model.__mro__) if base.__module__.startswith("dimmi."))
    return {name: note for base in bases for name, note in _notes_in(base.__module__, base.__name__)}


def _notes_in(module: str, model: str) -> Iterator[tuple[str, str]]:
    for pair in pairwise(_classes(module)[model].body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(note))):
                yield name, note


@cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    """`inspect.getsource` of a class would parse its whole module each time."""
    body = ast.parse(inspect.getsource(sys.modules[module])).body
    return {each.name: each for each in body if isinstance(each, ast.ClassDef)}
