"""Rasa's JSON form of training examples, as the blocks of its YAML form."""

from typing import Any

JSON_KEY = "rasa_nlu_data"


def blocks_of(document: dict[str, Any]) -> dict[str, Any]:
    data = document[JSON_KEY]
    examples = (each for each in data.get("common_examples", ()) if each.get("intent"))
    return {
        "nlu": [
            *({"intent": each["intent"], "examples": [each]} for each in examples),
            *({"synonym": s["value"], "examples": s["synonyms"]} for s in data.get("entity_synonyms", ())),
            *({"regex": r["name"], "examples": [r["pattern"]]} for r in data.get("regex_features", ())),
            *({"lookup": t["name"], "examples": t["elements"]} for t in data.get("lookup_tables", ())),
        ]
    }
