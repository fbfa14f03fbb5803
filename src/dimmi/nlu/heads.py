"""The default learned parts: the shared encoder, the intent head and the slot head."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from dimmi.nlu.data import Context
from dimmi.nlu.encoder import Encoder, load_encoder
from dimmi.nlu.intents import Calibration, IntentHead, Landmarks, Stage
from dimmi.nlu.network import Arrays, Reading
from dimmi.nlu.phrasebook import Phrasebook
from dimmi.nlu.tagger import Tagger
from dimmi.nlu.terms import TermIndex, terms_of
from dimmi.nlu.words import Word
from dimmi.turn import Slot


class Heads:
    def __init__(self, encoder: Encoder, intents: IntentHead, tagger: Tagger | None) -> None:
        self.encoder, self.intents, self.tagger = encoder, intents, tagger

    def read(self, text: str, words: Sequence[Word], entities: Sequence[Slot], context: Context) -> Reading:
        encoding = self.encoder.encode(text)
        terms = terms_of(words, context if self.intents.reads_context else None)
        verdict = self.intents.judge(encoding.middle, lambda: self.encoder.finish(encoding), terms)

        def slots_for(intent: str | None) -> list[Slot]:
            return self.tagger.tag(text, words, encoding, entities, intent, context) if self.tagger else []

        def rare_words() -> list[Word]:
            whole, known = set(encoding.offsets), self.intents.landmarks.indexes["words"]
            read = max(end for _, end in whole)
            return [
                w
                for w in words
                if w.end <= read and (w.start, w.end) not in whole and not len(known.rows_with(w.text))
            ]

        return Reading(verdict, slots_for, rare_words)

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        landmarks, stages = self.intents.landmarks, self.intents.stages
        settings: dict[str, Any] = {
            "kind": "heads",
            "encoder": self.encoder.name,
            "shares": landmarks.shares,
            "vocabularies": {group: index.vocabulary for group, index in landmarks.indexes.items()},
            "stages": [asdict(stage.calibration) for stage in stages],
        }
        arrays = {"vectors": landmarks.vectors, "centre": landmarks.centre, "labels": landmarks.labels}
        arrays |= {f"stage.{number}": stage.weights for number, stage in enumerate(stages)}
        for group, index in landmarks.indexes.items():
            arrays |= {f"{group}.{part}": getattr(index, part) for part in _INDEX_PARTS}
        if tagger := self.tagger:
            arrays |= {f"tagger.{name}": value for name, value in tagger.weights.items()}
            settings["tagger"] = {
                "slots": tagger.slots,
                "features": tagger.features,
                "seen": tagger.seen.entries,
                "own_slots": tagger.own_slots,
                "reads_context": tagger.reads_context,
            }
        return settings, arrays


_INDEX_PARTS = ("starts", "rows", "weights")


def restore_heads(settings: Mapping[str, Any], arrays: Arrays) -> Heads:
    indexes = {
        group: TermIndex(
            vocabulary, *(arrays[f"{group}.{part}"] for part in _INDEX_PARTS), len(arrays["labels"])
        )
        for group, vocabulary in settings["vocabularies"].items()
    }
    landmarks = Landmarks(arrays["vectors"], arrays["centre"], arrays["labels"], indexes, settings["shares"])
    stages = tuple(
        Stage(arrays[f"stage.{n}"], Calibration(**fields)) for n, fields in enumerate(settings["stages"])
    )
    tagger = None
    if fields := settings.get("tagger"):
        weights = {
            name.removeprefix("tagger."): value
            for name, value in arrays.items()
            if name.startswith("tagger.")
        }
        tagger = Tagger(weights, **fields | {"seen": Phrasebook(fields["seen"])})
    return Heads(load_encoder(settings["encoder"]), IntentHead(landmarks, stages), tagger)
