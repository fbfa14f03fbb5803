"""Logistic regression from a conversation's signs of trouble and its wording to its label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from dimmi.analytics.findings import Findings, Trouble
from dimmi.logs.conversation import Conversation, reply_text

FOLDS = 10
SIGNAL_SCALE = 0.25
"""Gives the signals together about the length of the TF-IDF vector, so that one penalty suits both."""
SIGNAL_LIMIT = 3
"""In standard deviations. A rare sign lies dozens of them out, and would decide a score alone."""


def features_of(
    conversations: Sequence[Conversation], findings: Sequence[Findings], counts: sparse.csr_array
) -> sparse.csr_array:
    """The terms keep their columns, and the signals follow. No label enters here."""
    signals = StandardScaler().fit_transform(list(map(_signals, conversations, findings)))
    signals = signals.clip(-SIGNAL_LIMIT, SIGNAL_LIMIT) * SIGNAL_SCALE
    wording = TfidfTransformer(sublinear_tf=True).fit_transform(counts) if counts.nnz else counts
    return sparse.hstack([wording, sparse.csr_array(signals)], format="csr")


def predict(features: sparse.csr_array, labelled: Any, labels: Any) -> Iterator[tuple[int, float, Any]]:
    """Each row, its chance of being egregious, and the weights of the model that said so."""
    for train, test in _splits(labelled, labels):
        with threadpool_limits(1):  # At this size BLAS threads cost more than they give.
            model = LogisticRegression(max_iter=1000).fit(features[train], labels[train])
        for row, chance in zip(test, model.predict_proba(features[test])[:, 1], strict=True):
            yield row, float(chance), model.coef_[0]


def auc(labels: Any, scores: Sequence[float]) -> float:
    return float(roc_auc_score(labels, scores))


def _splits(labelled: Any, labels: Any) -> Iterator[tuple[Any, Any]]:
    """Rows to train on and rows to score, so that no conversation is scored by a model that saw its label."""
    folds = min(FOLDS, int(np.bincount(labels[labelled]).min()))
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(labelled, labels[labelled]):
        yield labelled[train], labelled[test]
    if len(labelled) < len(labels):
        yield labelled, np.setdiff1d(np.arange(len(labels)), labelled)


def _signals(conversation: Conversation, findings: Findings) -> list[float]:
    turns = conversation.turns
    troubles = Counter(reason.trouble for reason in findings.reasons)
    asked, replies = [turn.text for turn in turns], [reply_text(turn) for turn in turns]
    return [
        findings.score,
        findings.ended_well,
        np.log(len(turns)),
        *(troubles[trouble] / len(turns) for trouble in Trouble),
        *(np.log1p(sum(map(len, side)) / len(turns)) for side in (asked, replies)),
        *(len(set(side)) / len(turns) for side in (asked, replies)),
        *(sum("?" in text for text in side) / len(turns) for side in (asked, replies)),
    ]
