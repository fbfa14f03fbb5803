import re
from importlib import import_module
from pathlib import Path

# The start of each row of docs/limits.md, and the constants behind its numbers.
ROWS = {
    "A YAML file": "bot.yaml_file:MAX_CHARACTERS bot.yaml_file:MAX_VALUES 100 bot.yaml_file:MAX_NESTING",
    "A file of examples": "files:MAX_CHARACTERS",
    "One JSON text": "records:MAX_VALUES",
    "Rows above": "csv_text:MAX_TITLE_ROWS",
    "An archive": "importers.source:MAX_BYTES importers.source:MAX_FILES",
    "A workbook's": "importers.workbook:MAX_CELLS files:MAX_CHARACTERS",
    "A Watson dialog": "importers.watson.dialog:MAX_DEPTH",
    "A Watson expression": "importers.watson.parsing:MAX_TOKENS importers.watson.parsing:MAX_DEPTH",
    "A line that": "cli.nlu:MAX_LINE",
    "A message or": "turn:MAX_TEXT",
    "The part of": "nlu.words:MAX_PIECES",
    "The values of": "dialogue.answers:MAX_VALUES",
    "A regular": "nlu.patterns:MAX_REPEATS",
    "An entity's": "nlu.entities:PATTERN_SECONDS",
    "A pattern in": "bot.filters.texts:PATTERN_SECONDS",
    "A reply": "bot.sandbox:MAX_SIZE",
    "One turn": "dialogue.walk:MAX_NODES dialogue.speech:MAX_REPLIES dialogue.cases:MAX_ACTIONS",
    "Responses": "dialogue.speech:MAX_NESTING dialogue.speech:MAX_SAYINGS",
    "Digressions": "dialogue.choosing:MAX_PAUSED",
    "A user's": "dialogue.walk:MAX_MEMORY",
    "A webhook's": "runtime.webhooks:MAX_ANSWER",
    "A request's body": "server.limits:MAX_BODY",
    "A request's headers": "server.limits:MAX_HEAD",
    "The time for": "server.bodies:BODY_SECONDS",
    "Messages of one": "server.service:MAX_QUEUED",
    "Turns under way": "server.service:MAX_TURNS",
    "Messages to Rasa's": "server.old_clients.rasa:VISITOR_RATE",
    "Pictures": "server.attachments:PICTURES_PER_MINUTE",
    "A conversation that": "studio.trying:MAX_TURNS",
}


def value_of(name):
    module, _, constant = name.partition(":")
    return getattr(import_module(f"dimmi.{module}"), constant) if constant else int(name)


def test_the_page_of_limits_has_the_numbers_of_the_code():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    for start, names in ROWS.items():
        [cell] = re.findall(rf"(?m)^\| {start}[^|]*\|(.*)\|$", page)
        assert re.findall(r"\d+(?:[,.]\d+)*", cell) == [f"{value_of(name):,}" for name in names.split()], (
            start
        )
