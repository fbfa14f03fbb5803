"""Texts as words and as vectors: cheap vectors from the encoder's token table, or the encoder's own."""

import zlib
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from dimmi.logs import cues
from dimmi.nlu.arrays import Floats, unit
from dimmi.nlu.blas import one_thread
from dimmi.nlu.encoder import ENGLISH, MULTILINGUAL, Pretrained, load_encoder, on_all_cores
from dimmi.nlu.words import STEM

WIDTH = 128
"""Of a cheap vector."""
MAX_CHARACTERS = 1000
BUCKETS = 1 << 15
# Chinese and Japanese have no spaces, so there each character is a word.
WORD = r"[\u3040-\u9fff]|[\w&&[^_\u3040-\u9fff]]+|[?!.,:]"
MARKS = ("?", "!", ".", ",", ":")
FILLER_WEIGHT = 0.25
DOUBLED = ("bye", "ciao", "ha", "had", "no", "piano", "really", "so", "that", "very")
"""Words that are said twice on purpose."""
ENGLISH_WORDS = cues.Cue(
    "the|you|your|is|are|to|my|what|and|of|for|that|it|with|have|yes|hello|hi|please|thanks"
)
ENGLISH_SHARE = 0.6
"""A bot speaks English if this share of its longer turns has one of those words."""
FOREIGN_SHARE = 0.05


@dataclass(frozen=True, slots=True, eq=False)
class Texts:
    """Everything here has a row for each text."""

    table: pl.DataFrame
    """raw, plain, words (how many), stutters (a word or a pair of words comes again at once)."""
    counts: sparse.csr_array
    """Of words, hashed into BUCKETS."""
    stems: sparse.csr_array
    """A one for the stem of each word that is not filler."""
    vectors: Floats


def choose_encoder(turns: pl.DataFrame) -> str:
    """The English encoder, unless more than a few of the sentences are those of bots in another language."""
    text = pl.concat_str("text", "reply", separator=" ").str.head(MAX_CHARACTERS).str.to_lowercase()
    sentences = turns.select("bot", text).filter(pl.col("text").str.count_matches(WORD) > 7)
    foreign = sentences.filter(ENGLISH_WORDS.found(pl.col("text")).mean().over("bot") < ENGLISH_SHARE)
    return MULTILINGUAL if len(foreign) > FOREIGN_SHARE * len(sentences) else ENGLISH


def read_texts(texts: pl.Series, encoder: str) -> Texts:
    """With cheap vectors. All that is done in Python is done once for each distinct word."""
    table = (
        texts.str.head(MAX_CHARACTERS).to_frame("raw").with_columns(plain=cues.plain_column(pl.col("raw")))
    )
    lists = table["plain"].str.extract_all(WORD)
    lengths = lists.list.len().to_numpy()
    words, ids = numbered(lists.filter(lengths > 0).explode())
    rows = np.repeat(np.arange(len(texts)), lengths)
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    counts = sparse.csr_array((np.ones(len(ids), np.float32), ids, ends), shape=(len(texts), len(words)))
    names = words.to_list()
    lettered = (words.str.contains(r"^[a-z]") & ~words.is_in(DOUBLED)).to_numpy()
    stems = counts @ hashed([name[:STEM] for name in names], ~words.is_in([*cues.FILLER, *MARKS]).to_numpy())
    stems.data[:] = 1
    sizes = counts @ ~words.is_in(MARKS).to_numpy()
    table = table.with_columns(words=sizes, stutters=_stutters(ids, rows, lettered, len(texts)))
    # Order numbers and the like mean nothing, and no two are alike.
    names = words.str.replace(r"^\w*\d\w*\d\w*\d\w*$", "100").to_list()
    vectors = np.array([_word_vector(encoder, name) for name in names], np.float32).reshape(-1, WIDTH)
    return Texts(table, counts @ hashed(names), stems, unit(counts @ vectors))


def close_vectors(texts: pl.Series, encoder: str) -> Floats:
    """The encoder's own vectors, which take hundreds of times as long. An empty text has a zero vector."""
    load_encoder(encoder)  # Once, before the threads ask for it.
    return np.array(list(on_all_cores(partial(_sentence_vector, encoder), texts.to_list())))


def numbered(values: pl.Series) -> tuple[pl.Series, Any]:
    """The distinct values, and the place of each value among them."""
    distinct = values.unique(maintain_order=True)
    return distinct, values.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)


def hashed(names: list[str], weights: Any = 1) -> sparse.csr_array:
    """A row for each name, with its weight in the name's bucket. Every shard agrees on the buckets."""
    buckets = np.array([zlib.crc32(name.encode()) % BUCKETS for name in names], np.int32)
    data = np.ones(len(names), np.float32) * weights
    return sparse.csr_array((data, buckets, np.arange(len(names) + 1)), shape=(len(names), BUCKETS))


def _stutters(ids: Any, rows: Any, lettered: Any, size: int) -> Any:
    """How many words of each text repeat the word before, or with it the pair before."""

    def again(back: int) -> Any:
        same = np.zeros(len(ids), bool)
        same[back:] = (ids[back:] == ids[:-back]) & (rows[back:] == rows[:-back])
        return same & lettered[ids]

    pairs = again(2)
    return np.bincount(rows[again(1) | (pairs & np.roll(pairs, 1))], minlength=size)


@lru_cache(maxsize=1 << 14)  # Every shard has the same bots' replies.
def _sentence_vector(name: str, text: str) -> Floats:
    encoder = load_encoder(name)
    return encoder.finish(encoder.encode(text)) if text else np.zeros(encoder.width, np.float32)


@lru_cache(maxsize=1 << 17)
def _word_vector(name: str, word: str) -> Any:
    encoder, weight = load_encoder(name), FILLER_WEIGHT if word in cues.FILLER or word in MARKS else 1
    if not isinstance(encoder, Pretrained):
        return weight * encoder.encode(word).middle.reshape(-1, WIDTH).sum(axis=0)
    return (
        weight * encoder.table[encoder.pieces(word).ids[1:-1]].sum(axis=0, dtype=np.float32) @ _axes(encoder)
    )


@cache
def _axes(encoder: Pretrained) -> Any:
    """The WIDTH principal axes of the token table."""
    rows = encoder.table[:: max(len(encoder.table) // 8000, 1)].astype(np.float32)
    with one_thread():
        axes = np.linalg.eigh(np.cov(rows.T))[1][:, ::-1][:, :WIDTH]
    return np.pad(axes, ((0, 0), (0, WIDTH - axes.shape[1]))).astype(np.float32)
