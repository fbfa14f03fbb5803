"""Count an export's intents and examples as its platform does, with none of the importers' code."""

import json
import re

import yaml


def exports(data):
    """The platform and path of every public bot."""
    found = [
        (platform, path) for platform in COUNTERS for path in sorted((data / "bots" / platform).iterdir())
    ]
    return [*found, ("wit", data / "nlu" / "botcycle_en" / "wit_export")]


def _json(path):
    return json.loads(path.read_bytes())


def _watson(path):
    intents = _json(path)["intents"]
    return len(intents), sum(len(intent["examples"]) for intent in intents)


def _rasa(path):
    files = [file for file in path.rglob("*.y*ml") if "tests" not in file.relative_to(path).parts]
    documents = [yaml.load(file.read_bytes(), yaml.CBaseLoader) or {} for file in files]
    blocks = [block for document in documents for block in document.get("nlu") or () if "intent" in block]
    examples = [block.get("examples") or [] for block in blocks]
    counts = [len(re.findall(r"(?m)^\s*-", each) if isinstance(each, str) else each) for each in examples]
    return len({block["intent"] for block in blocks}), sum(counts)


def _dialogflow(path):
    files = [_json(file) for file in (path / "intents").iterdir()]
    phrases = [file if isinstance(file, list) else file.get("userSays", []) for file in files]
    return sum(isinstance(file, dict) for file in files), sum(map(len, phrases))


def _luis(path):
    app = _json(path)
    return len(app["intents"]), len(app["utterances"])


def _clu(path):
    assets = _json(path)["assets"]
    return len(assets["intents"]), len(assets["utterances"])


def _wit(path):
    if path.is_file():
        rows = _json(path)["utterances"]
        return len({row["intent"] for row in rows if "intent" in row}), len(rows)
    trait = path / "entities" / "intent.json"
    intents = _json(trait)["data"]["values"] if trait.exists() else []
    return len({each["value"] for each in intents}), len(_json(path / "expressions.json")["data"])


def _snips(path):
    if path.suffix == ".json":
        intents = list(_json(path)["intents"].values())
    else:
        intents = [
            each for each in yaml.safe_load_all(path.read_bytes()) if each and each["type"] == "intent"
        ]
    return len(intents), sum(len(intent["utterances"]) for intent in intents)


def _alexa(path):
    intents = _json(path)["interactionModel"]["languageModel"]["intents"]
    return len(intents), sum(len(intent.get("samples", ())) for intent in intents)


COUNTERS = {
    "watson": _watson,
    "rasa": _rasa,
    "dialogflow": _dialogflow,
    "luis": _luis,
    "clu": _clu,
    "wit": _wit,
    "snips": _snips,
    "alexa": _alexa,
}
