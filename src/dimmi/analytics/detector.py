"""The egregious score: the findings' own without labels, and a model of the labels where there are enough."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from dimmi.analytics.findings import Reason, Trouble, examine
from dimmi.analytics.terms import Terms
from dimmi.logs.conversation import Conversation

logger = logging.getLogger(__name__)

FLAG = 0.5
FEWEST_LABELS = 5
"""Of each kind."""


@dataclass(frozen=True, slots=True)
class Score:
    conversation: Conversation
    value: float
    reasons: tuple[Reason, ...]

    @property
    def flagged(self) -> bool:
        return self.value >= FLAG


@dataclass(frozen=True, slots=True)
class Detector:
    labelled: int
    egregious: int
    auc: float | None = None
    """Out of fold, over all the bots together. None if there were too few labels to train on."""

    @property
    def trained(self) -> bool:
        return self.auc is not None


def score_conversations(
    conversations: Sequence[Conversation], terms: Terms, counts: sparse.csr_array
) -> tuple[tuple[Score, ...], Detector]:
    findings = [examine(conversation.turns) for conversation in conversations]
    scores = [Score(c, found.score, found.reasons) for c, found in zip(conversations, findings, strict=True)]
    labelled = np.flatnonzero([conversation.egregious is not None for conversation in conversations])
    labels = np.array([bool(conversation.egregious) for conversation in conversations])
    positives = int(labels.sum())
    if min(positives, len(labelled) - positives) < FEWEST_LABELS:
        if len(labelled):
            logger.warning(
                "Training needs %d labels of each kind, so scores are uncalibrated.", FEWEST_LABELS
            )
        return tuple(scores), Detector(len(labelled), positives)

    from dimmi.analytics import classifier  # Loading scikit-learn takes longer than a small analysis.

    features = classifier.features_of(conversations, findings, counts)
    usual = min(positives / len(labelled), FLAG)
    for row, value, weights in classifier.predict(features, labelled, labels):
        reasons = findings[row].reasons
        if not reasons and value >= usual:
            reasons = (_likeness(conversations[row], terms, weights),)
        scores[row] = Score(conversations[row], value, reasons)
    auc = classifier.auc(labels[labelled], [scores[row].value for row in labelled])
    return tuple(scores), Detector(len(labelled), positives, auc)


def _likeness(conversation: Conversation, terms: Terms, weights: Any) -> Reason:
    """Why a score is high with no sign of trouble: the turn whose words raised it most, or else the whole."""
    weight, number = max((weights[terms.columns(turn)].sum(), turn.number) for turn in conversation.turns)
    return (
        Reason(number, Trouble.WORDING)
        if weight > 0
        else Reason(conversation.turns[-1].number, Trouble.SHAPE)
    )
