"""Cuts a message into tokens and reads the numerals among them."""

import re
import unicodedata
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from text_to_num import find_numbers

from dimmi.nlu.builtin.chart import Item

_TOKEN = re.compile(
    r"""[^\W\d_º]+(?:[\u0300-\u036f]+[^\W\d_]*)*
    | (?:\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4})(?!\d)
    | \d+(?=(?:,\d\d?){2}(?!\d)) | (?<=\d,)\d+    # a list: 1,2,3
    | \d+(?:[.,:/]\d+)* | (?<![\w.,!?)])\.\d+
    | [^\s'’`]""",
    re.VERBOSE,
)
_SHAPES = {
    "COLON_TIME": re.compile(r"\d\d?:\d\d(:\d\d)?"),
    "DOTTED_TIME": re.compile(r"\d\d?[.,]\d\d"),
    "COMPACT_TIME": re.compile(r"\d{3,4}"),
    "PADDED": re.compile(r"0\d{1,29}"),
    "FULL_DATE": re.compile(r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(\d\d|\d{4})"),
    "SHORT_DATE": re.compile(r"\d\d?/\d\d?"),
}
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_DECIMAL = re.compile(r"(\d*)(?:[.,](\d+))?")
_PREFIXES = frozenset("-−$€£¥₹")
_LONGEST_TOKEN = 40
_LONGEST_NUMBER = 20  # tokens

Reading = tuple[str, Any]


class _Spoken(NamedTuple):
    """A word as text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


class _Token(NamedTuple):
    word: str
    readings: tuple[Reading, ...]
    spelled: bool
    """Whether a number in words can start here."""
    anchor: bool
    """Whether it can be the heart of a mention. A message without such a token needs no parsing."""


class Tokenizer:
    def __init__(self, language: str, point: str, known: Container[str], anchors: Container[str]) -> None:
        self._language, self._point, self._known, self._anchors = language, point, known, anchors
        self._token = lru_cache(maxsize=8192)(self._read)
        self._spelled = lru_cache(maxsize=2048)(self._spell)

    def has_anchor(self, text: str) -> bool:
        return any(self._token(raw[:_LONGEST_TOKEN]).anchor for raw in _TOKEN.findall(text))

    def seeds(self, text: str) -> list[list[Item]]:
        """The readings of each token, and a last one for the end of the message."""
        matches = list(_TOKEN.finditer(text))
        seeds = []
        number_end = 0
        for position, match in enumerate(matches, 1):
            start, end = match.span()
            word, readings, spelled, _ = self._token(match[0][:_LONGEST_TOKEN])
            cell = [Item(symbol, value, start, end, position) for symbol, value in readings]
            if word in _PREFIXES and text[end : end + 1].isdigit() and not text[start - 1 : start].isalnum():
                cell = [
                    Item(f"{word}#", True, start, end, position)
                ]  # The sign in "2 $15 pizzas" is not 2's.
            elif spelled:
                cell += self._longer_numbers(matches[position - 1 : position + _LONGEST_NUMBER], position)
                number_end = max(number_end, cell[-1].end)
            elif word == "-" and start < number_end:
                cell = []  # "twenty-first of May" is no range.
            seeds.append(cell)
        return [*seeds, [Item("STOP", True, len(text), len(text), len(seeds) + 1)]]

    def _read(self, raw: str) -> _Token:
        word = raw.lower()
        if not word.isascii():
            word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
        if raw[-1].isdecimal():
            numerals = _digits(word, self._point) if len(raw) < _LONGEST_TOKEN else ()
            return _Token(word, ((word, True), *numerals), False, True)
        spelled = self._spelled((raw,))
        if word in self._known:  # The word table has the last word on "una", "sei" and "second".
            return _Token(word, ((word, True),), bool(spelled), word in self._anchors)
        rest = spelled or (("OTHER" if word.isalpha() else "STOP", True),)
        return _Token(word, ((word, True), *rest), bool(spelled), bool(spelled) or word in self._anchors)

    def _longer_numbers(self, matches: list[re.Match[str]], position: int) -> Iterator[Item]:
        """Each number of several words that starts at the first match, such as "twenty-one"."""
        words: tuple[str, ...] = (matches[0][0],)
        failed = False
        for following, match in enumerate(matches[1:], position + 1):
            if match[0] != "-":
                words += (match[0][:_LONGEST_TOKEN],)
                readings = self._spelled(words)
                if failed and not readings:  # One word without a reading may be "and" or "point".
                    return
                failed = not readings
                for symbol, value in readings:
                    yield Item(symbol, value, matches[0].start(), match.end(), following)

    def _spell(self, words: tuple[str, ...]) -> tuple[Reading, ...]:
        spoken = [_Spoken(unicodedata.normalize("NFC", word.lower())) for word in words]
        if not all(token.word.isalpha() for token in spoken):  # A lone surrogate would crash text2num.
            return ()
        try:
            found = find_numbers(spoken, self._language, 0)
        except ValueError:  # A language that text2num lacks.
            return ()
        if not found or (found[0].start, found[0].end) != (0, len(words)):
            return ()
        return (("ORD", int(found[0].value)),) if found[0].is_ordinal else _cardinal(plain(found[0].value))


def plain(number: float) -> int | float:
    """An int when whole, and rid of the noise of floating point."""
    number = round(number, 9)
    return int(number) if number == int(number) else number


def _cardinal(number: float) -> tuple[Reading, ...]:
    if isinstance(number, int) and number < 100:
        return ("NUM", number), ("SMALL", number)
    if isinstance(number, int) and 1900 <= number < 2100:
        return ("NUM", number), ("YEAR", number)
    return (("NUM", number),)


def _digits(word: str, point: str) -> tuple[Reading, ...]:
    shapes = tuple((symbol, word) for symbol, shape in _SHAPES.items() if shape.fullmatch(word))
    if word.isdecimal():
        return shapes + _cardinal(int(word))
    # Only "1.500" and "1,500" depend on the locale: every other shape has one reading.
    if (match := _GROUPED.fullmatch(word)) and (match[2] != point or not _DECIMAL.fullmatch(word)):
        whole, fraction = match[1].replace(match[2], ""), match[3]
    elif match := _DECIMAL.fullmatch(word):
        whole, fraction = match.groups()
    else:
        return shapes
    return (*shapes, ("NUM", plain(float(f"{whole}.{fraction}")) if fraction else int(whole)))
