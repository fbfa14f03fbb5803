"""From a corpus to a file of word vectors."""

from collections.abc import Sequence
from pathlib import Path

from dimmi.errors import DimmiError
from dimmi.nlu.vectors.corpus import count_pairs
from dimmi.nlu.vectors.glove import fit_glove
from dimmi.nlu.vectors.text_file import WordVectors, read_vectors, write_vectors


def train_vectors(
    corpus: Sequence[Path],
    output: Path,
    *,
    size: int = 100,
    window: int = 10,
    min_count: int = 5,
    vocabulary: int = 400_000,
    epochs: int = 10,
) -> WordVectors:
    """Train GloVe on text files, plain or gzipped, whose lines are sentences or paragraphs."""
    if missing := next((path for path in corpus if path.is_dir() or not path.exists()), None):
        raise DimmiError(f"{missing}: there is no such file. Name the corpus's text files, plain or gzipped.")
    if output.exists() and (any(map(output.samefile, corpus)) or not _is_replaceable(output)):
        raise DimmiError(
            f"{output} holds something other than word vectors, which would be lost. Choose a new file."
        )
    pairs = count_pairs(corpus, window=window, min_count=min_count, vocabulary=vocabulary)
    vectors = WordVectors(pairs.words, fit_glove(pairs.counts, size=size, epochs=epochs))
    write_vectors(vectors, output)
    return vectors


def _is_replaceable(path: Path) -> bool:
    """True of an empty file and of one that begins as vectors do."""
    try:
        return path.is_file() and (not path.stat().st_size or read_vectors(path, 100).vectors.shape[1] > 1)
    except DimmiError:
        return False
