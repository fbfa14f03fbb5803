"""The intent head as JSON and arrays."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from dimmi.nlu.arrays import Arrays, prefixed, under
from dimmi.nlu.intents.calibration import Calibration
from dimmi.nlu.intents.head import IntentHead
from dimmi.nlu.intents.kernel import Kernel
from dimmi.nlu.intents.landmarks import Landmarks
from dimmi.nlu.intents.perceptron import Perceptron
from dimmi.nlu.intents.rereader import Rereader
from dimmi.nlu.intents.terms import TermIndex


def dump_intents(head: IntentHead) -> tuple[dict[str, Any], Arrays]:
    scorer, landmarks = head.scorer, head.landmarks
    settings = {
        "names": landmarks.names,
        "known": landmarks.known,
        "early": asdict(head.early),
        "late": asdict(head.late),
        "reads_context": head.reads_context,
    }
    arrays: dict[str, Any] = {"landmarks": landmarks.vectors, "centre": landmarks.centre}
    arrays |= prefixed("rereader", head.rereader.weights if head.rereader else {})
    if isinstance(scorer, Perceptron):
        return settings, arrays | {"vocabulary": scorer.vocabulary} | prefixed("perceptron", scorer.weights)
    for group, index in scorer.indexes.items():
        arrays |= prefixed(group, asdict(index))
    return settings | {"shares": scorer.shares}, arrays | {"kernel": scorer.weights}


def restore_intents(settings: Mapping[str, Any], arrays: Arrays) -> IntentHead:
    scorer: Kernel | Perceptron
    if shares := settings.get("shares"):
        scorer = Kernel(
            {group: TermIndex(**under(group, arrays)) for group in shares}, shares, arrays["kernel"]
        )
    else:
        scorer = Perceptron(arrays["vocabulary"], under("perceptron", arrays))
    return IntentHead(
        Landmarks(arrays["landmarks"], arrays["centre"], settings["names"], settings["known"]),
        scorer,
        Rereader(weights) if (weights := under("rereader", arrays)) else None,
        Calibration(**settings["early"]),
        Calibration(**settings["late"]),
        settings["reads_context"],
    )
