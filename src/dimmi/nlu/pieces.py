"""Split a text into an encoder's word pieces.

A multilingual tokenizer takes 280 MB, most of it for scripts that a bot in a Latin one never sees. A lighter one
without their pieces gives the same result for all other texts, and is replaced at the first text in such a script.
"""

import json
import re
import shutil
from pathlib import Path
from threading import Lock

from tokenizers import Encoding, Tokenizer

from dimmi.nlu.words import MAX_PIECES, lower

WHOLE, LIGHT = "tokenizer.json", "light-tokenizer.json"

# Greek to Tibetan and beyond, and East Asia's, less the selector that follows many an emoji.
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u2e80-\ufe0e\ufe10-\uffff]")


def write_tokenizers(source: Path, folder: Path) -> None:
    shutil.copyfile(source, folder / WHOLE)
    tokenizer = json.loads(source.read_bytes())
    if tokenizer["model"].get("type") == "Unigram":
        for entry in tokenizer["model"]["vocab"]:
            if len(entry[0]) > 1 and _OTHER_SCRIPT.search(entry[0]):
                entry[0] = "\u0370\u0370"  # Not removed, as a piece's place is its number.
        (folder / LIGHT).write_text(json.dumps(tokenizer))


class Splitter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()
        self.is_light = (folder / LIGHT).exists()
        self._tokenizer = _read(folder / (LIGHT if self.is_light else WHOLE))

    def __call__(self, text: str) -> Encoding:
        text = lower(text)
        if self.is_light and not text.isascii() and _OTHER_SCRIPT.search(self._normalised(text)):
            with self._lock:
                if self.is_light:
                    self._tokenizer = _read(self._folder / WHOLE)
                    self.is_light = False
        return self._tokenizer.encode(text)

    def _normalised(self, text: str) -> str:
        """This can change a sign's script: the micro sign becomes a Greek letter."""
        normaliser = self._tokenizer.normalizer
        return str(normaliser.normalize_str(text)) if normaliser else text


def _read(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    return tokenizer
