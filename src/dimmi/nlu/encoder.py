"""The sentence encoder, in int8 on ONNX Runtime. A process holds one copy of each that is not tuned.

It runs in two halves, because the first is all that slots need, and is enough for a clear intent.
"""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import onnxruntime

from dimmi.environment import cores
from dimmi.files import cache_folder
from dimmi.names import base_language
from dimmi.nlu.arrays import Floats, unit
from dimmi.nlu.inference import run
from dimmi.nlu.pieces import Splitter
from dimmi.nlu.words import MAX_PIECES, split_words
from dimmi.replacing import replacing

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NONE = "none"
GRAPH_VERSION = 4
LATEST = 500

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True, slots=True, eq=False)
class Encoding:
    layers: Floats
    """(2, pieces, width): each piece before the first layer and after the middle one."""
    offsets: Sequence[tuple[int, int]]
    """Where each piece lies in the text. The markers at both ends are empty."""

    @property
    def middle(self) -> Floats:
        """A unit vector of the sentence from the first half."""
        return unit(self.layers[1, 1:-1].sum(axis=0))


class Encoder(Protocol):
    name: str
    width: int
    adapters: Mapping[str, Floats] = {}
    """How tuning changed the named checkpoint. A model keeps these, and not the encoder."""

    def encode(self, text: str) -> Encoding: ...

    def finish(self, encoding: Encoding) -> Floats:
        """The unit vector of the sentence from all layers."""

    def sentences(self, texts: Sequence[str]) -> Floats:
        vectors = list(on_all_cores(lambda text: self.finish(self.encode(text)), texts))
        return np.array(vectors, np.float32).reshape(len(texts), self.width)


class Pretrained(Encoder):
    def __init__(self, name: str, adapters: Mapping[str, Floats]) -> None:
        self.name, self.adapters, folder = name, adapters, _built(name)
        self.pieces = Splitter(folder)
        self.table = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self.width = self.table.shape[1]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.disable_telemetry_events()
        graphs = _tuned_graphs(name, adapters) if adapters else (folder / "lower.onnx", folder / "upper.onnx")
        self._lower, self._upper = (
            onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"]) for graph in graphs
        )

    def encode(self, text: str) -> Encoding:
        """One text a call: int8 takes its range from the whole input, so a batch would change each result."""
        pieces = self.pieces(text)
        layers = run(self._lower, self.table[pieces.ids].astype(np.float32)[None])
        return Encoding(layers, pieces.offsets)

    def finish(self, encoding: Encoding) -> Floats:
        return run(self._upper, encoding.layers[1:])


class Spelling(Encoder):
    """No pretrained knowledge: a word is the sum of hashed codes of its letter groups.

    The heads learn what those codes mean from the bot's own examples.
    """

    name, width = NONE, 512

    def encode(self, text: str) -> Encoding:
        words = split_words(text)[:MAX_PIECES]
        layers = np.zeros((2, len(words) + 2, self.width), np.float32)
        for place, word in enumerate(words, 1):
            marked = f"<{word.text[:30]}>"
            groups = [marked[i : i + n] for n in (2, 3, 4) for i in range(len(marked) - n + 1)]
            for layer, parts in enumerate(([f"{i}{marked}" for i in range(8)], groups)):
                for code in map(zlib.crc32, map(str.encode, parts)):
                    layers[layer, place, code * 2654435761 % 2**32 * self.width >> 32] += code >> 16 & 2 or -2
        return Encoding(layers, [(0, 0), *((word.start, word.end) for word in words), (0, 0)])

    def finish(self, encoding: Encoding) -> Floats:
        return encoding.middle


class Remembering(Encoder):
    """Another encoder, which reads some texts beforehand. It reads neither those again, nor the latest others."""

    def __init__(self, encoder: Encoder, texts: Sequence[str]) -> None:
        self.name, self.width, self.adapters = encoder.name, encoder.width, encoder.adapters
        self._read = dict(zip(texts, on_all_cores(encoder.encode, texts), strict=True))
        self._finishes = {each: cache(partial(encoder.finish, each)) for each in self._read.values()}
        self._encode, self._finish = lru_cache(LATEST)(encoder.encode), lru_cache(LATEST)(encoder.finish)

    def encode(self, text: str) -> Encoding:
        return self._read.get(text) or self._encode(text)

    def finish(self, encoding: Encoding) -> Floats:
        return self._finishes[encoding]() if encoding in self._finishes else self._finish(encoding)


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map` on threads, which ONNX Runtime lets run side by side."""
    with ThreadPoolExecutor(min(cores(), 8)) as pool:
        for start in range(0, len(items), 1024):
            yield from pool.map(function, items[start : start + 1024])


def default_encoder(languages: Sequence[str]) -> str:
    return ENGLISH if all(base_language(language) == "en" for language in languages) else MULTILINGUAL


@cache
def load_encoder(name: str) -> Encoder:
    """The encoder of a Hugging Face name or a local folder."""
    return Spelling() if name == NONE else Pretrained(name, {})


def restore_encoder(name: str, adapters: Mapping[str, Floats]) -> Encoder:
    return Pretrained(name, adapters) if adapters else load_encoder(name)


def _tuned_graphs(name: str, adapters: Mapping[str, Floats]) -> Sequence[bytes | Path]:
    """Built at each load: kept on disk, every training would leave a whole encoder behind."""
    from dimmi.nlu.encoder_checkpoint import read_checkpoint
    from dimmi.nlu.encoder_graph import graphs_of

    return graphs_of(read_checkpoint(name).tuned(adapters))


def _built(name: str) -> Path:
    """The folder of an encoder's graphs, which its first use on a machine makes."""
    stamp = [path.stat().st_mtime_ns for path in Path(name).glob("model.safetensors")]
    key = hashlib.sha256(f"{GRAPH_VERSION} {name} {stamp}".encode()).hexdigest()[:16]
    folder = cache_folder() / "encoders" / key
    if not folder.is_dir():
        from dimmi.nlu.encoder_checkpoint import read_checkpoint
        from dimmi.nlu.encoder_graph import write_encoder

        with replacing(folder) as new:
            write_encoder(read_checkpoint(name), new)
    return folder
