import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

import dimmi
from dimmi.templates import TEMPLATES

BOT, TESTS = (Draft202012Validator(dimmi.json_schema(kind)) for kind in ("bot", "tests"))


def errors(validator, text):
    """As an editor reads YAML: with numbers and truth values, and dates left as text."""
    tree = json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str))
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(tree)]


def in_folder(folder):
    """What an editor finds, by the schema that each file names."""
    files = sorted(folder.rglob("*.yml"))
    assert files
    found = []
    for file in files:
        [link] = re.findall(r"^# yaml-language-server: \$schema=(.*)", file.read_text(), re.MULTILINE)
        found += errors(
            Draft202012Validator(json.loads(Path(file.parent, link).read_text())), file.read_text()
        )
    return found


def test_the_schemas_are_valid():
    for validator in (BOT, TESTS):
        validator.check_schema(validator.schema)


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_new_bot_names_schemas_that_accept_it(tmp_path, template):
    assert in_folder(dimmi.init(tmp_path / "new", template)) == []


@pytest.mark.parametrize(
    "source", ["watson/customer-care-sample.json", "rasa/example-formbot", "dialogflow/bike-shop"]
)
def test_imported_bots_are_accepted(data, tmp_path, source):
    dimmi.import_bot(data / "bots" / source, tmp_path / "bot")
    assert in_folder(tmp_path / "bot") == []


@pytest.mark.parametrize(
    "text",
    [
        "language: [en, it]\nrepair: false\nidle: 30\nwebhooks: {crm: 'https://crm.example'}",
        "repair: cancel\nintents: {a: [1, true], b: {en: hi}, c: }\nentities: {x: [a, b], y: {a: , b: c}, z: a}",
        "dialog:\n- {say: {en: Hi, it: [Ciao, {image: x}]}, when: false, do: [a, {action: b}], buttons: 12}",
        "dialog:\n- {say: [[a, b], {random: [c, {say: d}]}], ask: {day: When?, size: [a, b]}, then: }",
    ],
)
def test_short_forms_are_accepted(text):
    assert errors(BOT, text.replace("When?", "When")) == []


@pytest.mark.parametrize(
    "text",
    [
        "dialogue: []",
        "dialog: [{sya: Hi}]",
        "dialog: [{say: {txet: Hi}}]",
        "dialog: [{wait: perhaps}]",
        "dialog: [{buttons: [{intent: a}]}]",
        "dialog: [{ask: {day: {promt: When}}}]",
        "dialog: [{then: [{at: elsewhere}]}]",
        "repair: [everything]",
    ],
)
def test_slips_are_refused(text):
    assert errors(BOT, text)


def test_an_older_bot_is_linked_once_and_keeps_its_version(shop):
    folder = shop()
    version = dimmi.read_bot(folder).version
    assert [path.name for path in dimmi.link_schemas(folder)] == ["bot.yml", "bot.json", "tests.json"]
    assert dimmi.link_schemas(folder) == []
    assert in_folder(folder) == []
    assert dimmi.read_bot(folder).version == version
