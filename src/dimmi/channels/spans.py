"""A reply's text as runs of one style, to cut to a platform's length and write in its markup."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from dimmi.turn import Reply
from dimmi.unicode import utf16_length


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    styles: tuple[str, ...] = ()
    """Of b, i and code, the outermost first."""
    url: str | None = None


Spans = Sequence[Span]

_TAG = re.compile(r'<(/?)(b|i|code|a)(?: href="([^"]*)")?>')
_BREAKS = (r"\n\s*\n", r"\n", r"[.!?]\s|[。！？]", r"\s")
_JOINS = re.compile("[\u0300-\u036f\u200d\ufe0f\U0001f3fb-\U0001f3ff]")
_OPENING = re.compile(r"(?<![^\W_])[*_~`](?=\S)")
_CLOSING = re.compile(r"(?<=\S)[*_~`](?![^\W_])")
_ADDRESS = re.compile(r"https?://[^\s*`]+")
_LOOK_ALIKES = dict(zip("*_~`", "∗ˍ∼ˋ", strict=True))


def spans_of(reply: Reply) -> list[Span]:
    """Styles come from the reply's `html` alone, in which nothing that a user typed is markup."""
    if reply.html is None:
        return [Span(reply.text)]
    spans, style = [], Span("")
    pieces = _TAG.split(f"{reply.html}</a>")
    for text, closing, tag, url in zip(*[iter(pieces)] * 4, strict=False):
        if text:
            spans.append(replace(style, text=html.unescape(text.replace("<br>", "\n"))))
        if tag == "a":
            style = replace(style, url=url and html.unescape(url))
        else:
            others = tuple(each for each in style.styles if each != tag)
            style = replace(style, styles=others if closing else (*others, tag))
    return spans


def text_of(spans: Spans) -> str:
    return "".join(span.text for span in spans)


def is_web(url: str | None) -> bool:
    return (url or "").lower().startswith(("http://", "https://"))


def spelled_out(spans: Spans, keep: Callable[[str], bool] = lambda url: False) -> list[Span]:
    """Links that the platform cannot show become "label (address)"."""
    written = []
    for span, following in zip(spans, [*spans, Span("")][1:], strict=True):
        if not span.url or keep(span.url):
            written.append(span)
            continue
        written.append(replace(span, url=None))
        if following.url != span.url and span.text != bare(span.url):
            written.append(Span(f" ({bare(span.url)})"))
    return written


def bare(url: str) -> str:
    return re.sub(r"(?i)^(mailto|tel):", "", url)


def disarmed(text: str) -> str:
    """For platforms with no way to escape a sign: a pair that would be read as formatting gets look-alikes."""
    return "\n".join(map(_disarmed_line, text.split("\n")))


def _disarmed_line(line: str) -> str:
    masked, letters = _ADDRESS.sub(lambda address: "x" * len(address[0]), line), list(line)
    opening = [found.start() for found in _OPENING.finditer(masked)]
    closing = [found.start() for found in _CLOSING.finditer(masked)]
    first, last = {line[at]: at for at in reversed(opening)}, {line[at]: at for at in closing}
    for at in (*opening, *closing):
        start, end = first.get(line[at], len(line)), last.get(line[at], 0)
        if start <= at <= end and start + 1 < end:
            letters[at] = _LOOK_ALIKES[line[at]]
    return "".join(letters)


def split(spans: Spans, limit: int, write: Callable[[Spans], str] = text_of) -> Iterator[list[Span]]:
    """Pieces that are within the limit once written, cut at paragraphs, else lines, sentences or words."""
    text, start = text_of(spans), 0

    def size(end: int) -> int:
        return utf16_length(write(_between(spans, start, end)))

    while rest := text[start:].strip():
        start = text.index(rest[0], start)
        end = start + len(rest)
        if len(rest) > limit or size(end) > limit:
            most = bisect_right(range(start + 1, min(end, start + limit) + 1), limit, key=size)
            end = start + _break(rest, max(most, 1))
        yield _between(spans, start, start + len(text[start:end].rstrip()))
        start = end


def _break(text: str, most: int) -> int:
    for pattern in _BREAKS:
        if ends := [found.end() for found in re.compile(pattern).finditer(text, most // 2, most)]:
            return ends[-1]
    # Not between a letter and its accent, nor inside an emoji made of several.
    whole = (
        end for end in range(most, most // 2, -1) if not _JOINS.match(text, end) and text[end - 1] != "\u200d"
    )
    return next(whole, most)


def _between(spans: Spans, start: int, end: int) -> list[Span]:
    pieces, offset = [], 0
    for span in spans:
        if text := span.text[max(start - offset, 0) : max(end - offset, 0)]:
            pieces.append(replace(span, text=text))
        offset += len(span.text)
    return pieces
