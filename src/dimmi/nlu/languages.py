"""Tell which of a bot's languages a message is in: naive Bayes over letter groups and words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from dimmi.names import base_language
from dimmi.nlu.words import MAX_PIECES, Word

EVIDENCE_TO_SWITCH = 6.0
"""The log-odds that take a conversation out of its language. "ok" or a name stays far below."""
MAX_GRAMS = 6000


def language_code(code: str) -> str:
    """`EN_gb` as `en-GB`."""
    if not (parts := re.fullmatch(r"\s*([A-Za-z]{2,3})(?:[-_]([A-Za-z0-9]{2,8}))?(?:-\w+)*\s*", code)):
        raise ValueError(f'"{code[:40]}" is not a language code. Write one such as en, en-GB or it.')
    return parts[1].lower() + (f"-{parts[2].upper()}" if parts[2] else "")


Language = Annotated[str, AfterValidator(language_code)]


def _grams(words: Iterable[Word]) -> list[str]:
    marked = [f" {word.text[:20]} " for word in words if word.text.isalpha()]
    return [*marked, *(word[i : i + n] for word in marked for n in (2, 3) for i in range(len(word) - n + 1))]


@dataclass(frozen=True, slots=True)
class Languages:
    codes: tuple[str, ...]
    evidence: Mapping[str, Sequence[float]]
    """For each letter group, its log-likelihood in each language."""

    @classmethod
    def of(cls, texts: Mapping[str, Iterable[Sequence[Word]]]) -> "Languages":
        if len(texts) == 1:
            return cls(tuple(texts), {})
        counts = [
            Counter(gram for words in sentences for gram in _grams(words)) for sentences in texts.values()
        ]
        common = [gram for gram, _ in sum(counts, Counter[str]()).most_common(MAX_GRAMS)]
        totals = [count.total() + 1 for count in counts]
        floor = 1 / min(totals)
        evidence = {
            gram: [
                round(math.log(count[gram] / total + floor), 2)
                for count, total in zip(counts, totals, strict=True)
            ]
            for gram in common
        }
        return cls(tuple(texts), evidence)

    def match(self, code: str | None) -> str | None:
        """The bot's language that a client's code stands for: `it` for `it-CH`."""
        base = base_language(code or "").lower()
        return code if code in self.codes else next((c for c in self.codes if base_language(c) == base), None)

    def detect(self, words: Sequence[Word], so_far: str | None, names: int = 0) -> str:
        """The conversation keeps the language that it has `so_far` until a message is plainly in another.

        `names` counts those that were taken out of `words`, and make a sentence of "sono a".
        """
        if len(self.codes) == 1:
            return self.codes[0]
        rows = [self.evidence[gram] for gram in _grams(words[:MAX_PIECES]) if gram in self.evidence]
        # A word's letter groups overlap, so they are far from independent witnesses.
        scores = {code: sum(row[number] for row in rows) / 2 for number, code in enumerate(self.codes)}
        if current := self.match(so_far):
            scores[current] += EVIDENCE_TO_SWITCH * (
                1 if sum(word.text.isalpha() for word in words) + names > 2 else 2
            )
        return max(scores, key=scores.__getitem__)
