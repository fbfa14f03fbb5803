"""Examples with their slots marked: `my [earbuds](device) broke`, or `[NYC](city:New York)`."""

import re

from dimmi.turn import Slot

_MARK = re.compile(r"\\([\[\]\\])|\[([^\[\]]*)\]\(([^():]*)(?::([^()]*))?\)")
_BROKEN = re.compile(r"\] ?\(|\]\{")


def read_markup(line: str) -> tuple[str, tuple[Slot, ...]]:
    """The plain text and its slots. Raises ValueError for a mark that is not whole."""
    if _BROKEN.search(_MARK.sub("_", line)):
        raise ValueError(
            f'"{line[:200]}" has a broken slot mark. Write [words](slot), or \\] for a plain bracket.'
        )
    text, slots, done = "", [], 0
    for mark in _MARK.finditer(line):
        sign, words, slot, value = mark.groups()
        text += line[done : mark.start()]
        done = mark.end()
        if sign:
            text += sign
            continue
        if not words.strip() or not slot.strip():
            raise ValueError(f'"{line[:200]}" has an empty slot mark. Write [words](slot).')
        start = len(text) + len(words) - len(words.lstrip())
        slots.append(Slot(start, start + len(words.strip()), slot.strip(), (value or words).strip()))
        text += words
    return text + line[done:], tuple(slots)


def escaped(text: str) -> str:
    """Plain text as part of an example, with no bracket that could be read as a mark."""
    return re.sub(r"[\[\]\\]", r"\\\g<0>", text)
