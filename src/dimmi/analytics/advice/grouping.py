"""Group sentences by meaning: the encoder reads as many as time allows, and cheap vectors place the rest."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from dimmi.analytics.advice.fixes import Wordings
from dimmi.analytics.advice.spelling import corrections
from dimmi.analytics.meanings import close_vectors, read_texts
from dimmi.nlu.arrays import Floats, unit
from dimmi.nlu.encoder import MULTILINGUAL, NONE, Pretrained, load_encoder

LIKENESS = 0.45
"""The least mean cosine between the sentences of two groups that are joined."""
USUAL, NARROWEST, MANY = 0.2, 0.1, 50
"""Among MANY sentences, LIKENESS rises by as much as their mean cosine is above USUAL, up to NARROWEST.

Otherwise all the requests to a bot about films would be one group.
"""
SHIFTS = {MULTILINGUAL: 0.08, NONE: -0.12}
"""How much higher an encoder's cosines run than the English one's. All were chosen on training splits."""
WORDS = (
    pl.col("text")
    .str.to_lowercase()
    .str.replace_all(r"<(?:email|phone|card)>", " ")
    .str.extract_all(r"[\w'’]+")
    .list.join(" ")
)
NEAR = 0.6
"""The least cosine of cheap vectors at which a sentence follows one that the encoder read."""


class Reader:
    """An encoder that reads no sentence twice, however many bots were sent it."""

    def __init__(self, encoder: str) -> None:
        self.encoder, self._read = encoder, dict[str, Any]()
        self.is_word = cache(self._is_word)
        self.shift = SHIFTS.get(encoder, 0)

    def _is_word(self, word: str) -> bool:
        encoder = load_encoder(self.encoder)
        return isinstance(encoder, Pretrained) and len(encoder.pieces(word).ids) == 3  # With the two markers.

    def vectors(self, texts: Sequence[str]) -> Floats:
        if self.encoder == NONE:
            return read_texts(pl.Series(texts, dtype=pl.String), NONE).vectors
        if new := [text for text in dict.fromkeys(texts) if text not in self._read]:
            self._read.update(zip(new, close_vectors(pl.Series(new), self.encoder), strict=True))
        return np.array([self._read[text] for text in texts])

    def centre(self, texts: Sequence[str]) -> Floats:
        return unit(self.vectors(texts).sum(axis=0))


def group(sentences: pl.DataFrame, reader: Reader, budget: int, known: Sequence[str] = ()) -> pl.DataFrame:
    """The sentences with `key` (their words, mended), `group` (null for none) and `typical` (null unless read).

    `known` are other sentences, to learn spellings from.
    """
    typed = sentences.select(WORDS).to_series()
    mended = corrections(
        [*typed, *pl.DataFrame({"text": known}, {"text": pl.String}).select(WORDS).to_series()],
        reader.is_word,
    )
    meant = pl.Series([" ".join(mended.get(word, word) for word in text.split()) for text in typed])
    sentences = sentences.with_columns(key=meant, slipped=meant != typed)
    distinct = sentences.filter(pl.col("key") != "").group_by("key").len()
    keys = distinct.sort("len", pl.col("key").hash(), descending=True)["key"]
    if keys.is_empty():
        return sentences.with_columns(group=pl.lit(None, pl.Int64), typical=pl.lit(None, pl.Float32))
    vectors = reader.vectors(keys[:budget].to_list())
    narrow = np.square(vectors.mean(axis=0)).sum() - reader.shift - USUAL if len(vectors) >= MANY else 0
    labels = _linked(vectors, LIKENESS + reader.shift + min(max(narrow, 0), NARROWEST))
    centres = np.zeros((labels.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(centres, labels, vectors)
    typical = (vectors * unit(centres)[labels]).sum(axis=1)
    if len(keys) > budget:
        labels = np.concatenate([labels, _following(read_texts(keys, reader.encoder).vectors, labels)])
    found = keys.to_frame().with_columns(
        group=pl.Series(labels, dtype=pl.Int64).replace(-1, None),
        typical=pl.Series(typical).extend_constant(None, len(keys) - len(typical)),
    )
    return sentences.join(found, "key", "left", maintain_order="left")


def _linked(vectors: Floats, likeness: float) -> Any:
    if len(vectors) == 1:
        return np.zeros(1, int)
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = np.maximum(1 - vectors @ vectors.T, 0)[np.triu_indices(len(vectors), 1)]
    return fcluster(linkage(distances, "average"), 1 - likeness, "distance")


def _following(cheap: Floats, labels: Any) -> Any:
    """For each vector past the labelled ones, the label of the nearest of those, or -1."""
    cosines = cheap[len(labels) :] @ cheap[: len(labels)].T
    return np.where(cosines.max(axis=1) >= NEAR, labels[cosines.argmax(axis=1)], -1)


def wordings(grouped: pl.DataFrame, most: int) -> dict[int | None, Wordings]:
    """Each group's sentences with how often they came. The first is its best title: common, typical and short."""
    line = pl.col("text").str.replace_all(r"\s+", " ").str.strip_chars()
    # A second try brings its preamble, such as "no, I said", which no example should have.
    flaws = pl.sum_horizontal(pl.selectors.by_name("slipped", "again", require_all=False))
    neatest = grouped.with_columns(line, flaws=flaws).sort("flaws", "text")
    distinct = neatest.group_by("group", "key").agg(pl.col("text", "typical", "flaws").first(), pl.len())
    merit = (
        pl.col("typical").fill_null(0)
        + pl.col("len").log() / 20
        - pl.col("key").str.len_chars() / 500
        - pl.col("flaws") / 5
    )
    chosen = (
        distinct.sort(merit, "key", descending=True).group_by("group").agg(pl.col("text", "len").head(most))
    )
    return {number: tuple(zip(texts, counts, strict=True)) for number, texts, counts in chosen.rows()}


def prevailing(values: Sequence[str | None], share: float) -> str | None:
    """The value that at least this share of the rows have."""
    [(value, count)] = Counter(values).most_common(1)
    return value if count >= share * len(values) else None
