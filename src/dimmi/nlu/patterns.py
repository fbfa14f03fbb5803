"""Compile the regular expressions that a bot's author writes."""

import re
from functools import lru_cache

import regex

MAX_REPEATS = 100_000
"""A pattern is compiled with each `{n}` written out, so a few nested ones would fill the memory."""

_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{(\d{1,12})(?:,\d*)?\}|.", re.DOTALL)
# A pattern does not start or end inside a word, unless the word is in a script without spaces.
_EDGE = r"(?!(?<=[\p{Latin}\p{Cyrillic}\p{Greek}\d])(?=[\p{Latin}\p{Cyrillic}\p{Greek}\d]))"


@lru_cache(maxsize=512)
def compiled(pattern: str) -> regex.Pattern[str]:
    """Raises `regex.error`, also for a pattern that is too large."""
    if _repeats(pattern) > MAX_REPEATS:
        raise regex.error(f"its repeats multiply to more than {MAX_REPEATS:,}")
    try:
        return regex.compile(pattern)
    except (RecursionError, OverflowError):
        raise regex.error("it is nested too deeply, or a number is too long") from None


def entity_pattern(pattern: str) -> regex.Pattern[str]:
    """One that finds whole words, in any letter case."""
    # After (?x), a last comment would take the closing bracket in.
    end = "\n" if compiled(pattern).flags & regex.VERBOSE else ""
    return compiled(f"(?i){_EDGE}(?:{pattern}{end}){_EDGE}")


def _repeats(pattern: str) -> int:
    """How many signs the counts add."""
    groups, last, added = [0], 0, 0
    for part in _PART.finditer(pattern):
        if part[0] == "(":
            groups.append(0)
        elif part[1]:
            more = last * max(int(part[1]) - 1, 0)
            groups[-1], added = groups[-1] + more, added + more
            if added > MAX_REPEATS:
                break
        else:
            last = groups.pop() if part[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return added
