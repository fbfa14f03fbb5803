"""An EGR-style model (Sandbank et al. 2018), the baseline that Bot2Vec extends with a bot's vector.

It is a reconstruction: the 16 features follow a description from memory, not the paper's text, and likeness to
displeased messages stands in for the tone analyser.
"""

from typing import Any

import polars as pl
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import LinearSVC

from dimmi.analytics.egregious.signals import Examined

SIMILAR = 0.8
NEGATIVE = 0.5
LONG_WORDS = 15


def egr_features(examined: Examined) -> pl.DataFrame:
    """A row for each conversation. With cheap vectors, similarity is that of averaged word vectors, as in EGR."""
    c = pl.col
    emotion = pl.max_horizontal("angry", "correcting", c("anger").cast(pl.Float32)).clip(0)
    negative = (emotion - c("pleased").clip(0) / 2).clip(0)
    untrained = c("FALLBACK") | c("REFUSAL")
    rephrased = c("user_last") >= SIMILAR
    features = {
        "AGNT_RPT": c("bot_last").max(),
        "#AGNT_!TRND": untrained.sum(),
        "MAX_3_RPHRS": ((c("user_last") + c("user_last").shift(fill_value=0) + c("user_before")) / 3).max(),
        "#RPHRS": rephrased.sum(),
        "MAX_NEG_EMO": emotion.max(),
        "NEG_SENT": negative.mean(),
        "DIFF_NEG_SENT": negative.max() - negative.mean(),
        "RPHRS & NEG_SENT": (rephrased & (negative >= NEGATIVE)).sum(),
        "HMN_AGT & NEG_SENT": (c("person") * negative).max(),
        "#1_WORD": (c("user_words") == 1).sum(),
        "NEG_SENT & AGNT_!TRND": (untrained * negative).max(),
        "HMN_AGT & AGNT_!TRND": (untrained & c("person")).any(),
        "LNG_SNTNS & AGNT_!TRND": (untrained & (c("user_words") >= LONG_WORDS)).any(),
        "RPHRS & SMLR": (rephrased * (1 - c("relevance").shift(fill_value=1))).max(),
        "RPHRS & AGNT_!TRND": (untrained.shift(fill_value=False) * c("user_last")).max(),
        "CONV_LEN": (c("text") != "").sum() + (c("reply") != "").sum(),
    }
    by_conversation = examined.turns.group_by("row", maintain_order=True)
    return by_conversation.agg(**{name: f.cast(pl.Float32) for name, f in features.items()}).drop("row")


def fit_egr(features: Any, labels: Any) -> Any:
    """A linear SVM on features scaled to [0, 1]. Section 5.4 of Bot2Vec appends the bot's vector to them.

    The classes are balanced, or it would hardly ever flag the rare one.
    """
    svm = LinearSVC(class_weight="balanced", dual=False)
    return make_pipeline(MinMaxScaler(clip=True), svm).fit(features, labels)
