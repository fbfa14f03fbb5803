"""The pretrained sentence encoder, in int8 on ONNX Runtime. A process holds one copy of each."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from dimmi.files import replacing
from dimmi.nlu.arrays import Floats, unit

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GRAPH_VERSION = 1
MAX_PIECES = 128


@dataclass(frozen=True, slots=True)
class Encoding:
    layers: Floats
    """(3, pieces, width): each piece before the first layer, after the middle one and after the last."""
    offsets: list[tuple[int, int]]
    """Where each piece lies in the text. The markers at both ends are empty."""

    @property
    def sentence(self) -> Floats:
        return unit(self.layers[-1].sum(axis=0))


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        self._table = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self.width: int = self._table.shape[1]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            folder / "layers.onnx", options, ["CPUExecutionProvider"]
        )

    def encode(self, text: str) -> Encoding:
        """One text a call: int8 takes its range from the whole input, so a batch would change each result."""
        pieces = self._tokenizer.encode(text)
        [layers] = self._session.run(None, {"tokens": self._table[pieces.ids].astype(np.float32)[None]})
        return Encoding(layers, pieces.offsets)

    def sentences(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, on all cores."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            vectors = list(pool.map(lambda text: self.encode(text).sentence, texts))
        return np.array(vectors, np.float32).reshape(len(texts), self.width)


def default_encoder(languages: Sequence[str]) -> str:
    return ENGLISH if set(languages) <= {"en"} else MULTILINGUAL


@cache
def load_encoder(name: str) -> Encoder:
    """The encoder of a Hugging Face name or a local folder. Its first use on a machine builds the graph."""
    home = Path(os.environ.get("DIMMI_CACHE") or user_cache_path("dimmi"))
    folder = home / "encoders" / hashlib.sha256(f"{GRAPH_VERSION} {name}".encode()).hexdigest()[:16]
    if not folder.is_dir():
        from dimmi.nlu.encoder_graph import read_checkpoint, write_encoder

        with replacing(folder) as new:
            write_encoder(*read_checkpoint(name), new)
    return Encoder(folder)
