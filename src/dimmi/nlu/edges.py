"""Where a value of any words starts and ends, when its slot has too few examples to teach that."""

import re
from collections.abc import Sequence

from dimmi.nlu.phrases import end_before_courtesy, is_filler
from dimmi.nlu.words import Word
from dimmi.turn import Slot

MAX_NAME = 60

_CAPITALISED = r"(?!I\b|ASAP)[A-ZÀ-Þ]\w*"
_LINK = r"(?:['’-]| (?:(?:of|de|di|del|della|dei|van|von) )?)"
_NAME_BEFORE = re.compile(rf"(?<=\w )(?:{_CAPITALISED}{_LINK})+$")
_NAME_AFTER = re.compile(
    rf"(?:(?:{_LINK}|(?:(?<=\b[A-Z])|(?<=\b(?:Dr|St|Mr|Ms))|(?<=\bMrs))\. ){_CAPITALISED}){{0,5}}"
    r"(?: \d{1,4}[a-z]?(?=\W*$|, | (?:to|at|for|on|around|as|if|please|a|alle|per|verso)\b))?"
)
_UNFINISHED = re.compile(r"\b(?:the|an?|my|from|to|of|in|il|l[aeo]|i|gli|di|del(?:la)?)$")
_CLAUSE = re.compile(r"[^,.;!?]*")
_CUE = re.compile(
    r"(?:\b(?:on|at|for|by|around|about|from|until|per|a|alle|verso|entro) )?(?:\b(?:the|il|le) )?$"
)
_TAKES_NO_CUE = re.compile(r"to(?:day|morrow|night)|next|this|last", re.IGNORECASE)
"""What comes before these belongs to other words: "check in tomorrow"."""


def edges(text: str, words: Sequence[Word], span: Slot, others: Sequence[Slot]) -> tuple[int, int] | None:
    """All of a name or of a phrase that is left hanging, and no "please". It keeps clear of the `others`."""
    earliest = max((other.end for other in others if other.end <= span.start), default=0)
    following = min((other.start for other in others if other.end > span.start), default=None)
    start, end = span.start, span.end
    has_names = any(text[word.start].islower() for word in words)  # Not if every word has a capital.
    if (
        has_names
        and text[start].isupper()
        and (name := _NAME_BEFORE.search(text, max(earliest, start - MAX_NAME), start))
    ):
        start = name.start()
    rest = _CLAUSE if _UNFINISHED.search(text, start, end) else _NAME_AFTER
    end = match.end() if has_names and (match := rest.match(text, end)) else end
    if following is not None and following <= end + 1:
        cue = None if _TAKES_NO_CUE.match(text, following) else _CUE.search(text, start, following)
        end = min(end, cue.start() if cue else following)
    end = end_before_courtesy(text, end)
    inside = [word for word in words if start <= word.start and word.end <= end and word.text.isalnum()]
    is_empty = all(is_filler(text[word.start : word.end]) for word in inside)
    return None if is_empty else (inside[0].start, inside[-1].end)
