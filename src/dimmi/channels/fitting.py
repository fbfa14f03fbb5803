"""Lay a reply's text and buttons out over as many messages as a platform's limits call for."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from dimmi.channels.spans import Span, Spans, bare, is_web, spans_of, spelled_out, split, text_of
from dimmi.turn import Button, Reply
from dimmi.unicode import utf16_length

T = TypeVar("T")

ALIAS = "dimmi#"
MORE = "…"
"""Stands over buttons that have no text of their own: every platform wants some."""


@dataclass(frozen=True, slots=True)
class Limits:
    """Lengths are in UTF-16. No platform counts a text as longer than that."""

    text: int
    buttons: int
    """In one message."""
    label: int
    value: int
    """Bytes."""
    text_with_buttons: int | None = None
    links: bool = True
    """Whether a word can be a link."""
    link_buttons: bool = True


@dataclass(frozen=True, slots=True)
class Page:
    spans: Spans
    buttons: Sequence[Button]
    plain: str
    """The same in bare text. Typing a label presses its button."""


def pages(reply: Reply, limits: Limits, write: Callable[[Spans], str] = text_of) -> Iterator[Page]:
    """The text in pieces, with the buttons under the last, and those that do not fit there after it."""
    spans = spelled_out(spans_of(reply), lambda url: limits.links and is_web(url))
    buttons, lines = [], []
    for button in {button.url or button.value: button for button in reply.buttons}.values():
        if button.url and not (limits.link_buttons and is_web(button.url)):
            lines.append(f"{button.label}: {bare(button.url)}")
        else:
            buttons.append(button)
    labels = [button.label for button in buttons]
    if len(set(labels)) < len(labels) or any(utf16_length(label) > limits.label for label in labels):
        # Cut labels may look the same, so they get numbers and the text lists them in full.
        labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
        lines += labels
    shown = [
        replace(button, label=clipped(label, limits.label), value=_within(button.value, limits.value))
        for button, label in zip(buttons, labels, strict=True)
    ]
    pieces = list(split([*spans, Span("\n".join(["\n", *lines]))], limits.text, write))
    if buttons and pieces and limits.text_with_buttons:
        pieces[-1:] = split(pieces[-1], limits.text_with_buttons, write)
    for piece in pieces[:-1]:
        yield Page(piece, (), _plain(piece, ()))
    groups = zip_longest(pieces[-1:], batches(shown, limits.buttons), batches(buttons, limits.buttons))
    for last, group, full in groups:
        yield Page(last or [Span(MORE)], group or (), _plain(last or (), full or ()))


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def clipped(label: str, limit: int) -> str:
    if utf16_length(label) <= limit:
        return label
    return (
        label.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore").rstrip() + "…"
    )


def alias_of(value: str) -> str:
    """Stands for a button's value that a platform cannot carry. The outbox has the value itself."""
    return ALIAS + hashlib.sha256(value.encode(errors="replace")).hexdigest()[:24]


def _within(value: str, limit: int) -> str:
    carried = 0 < len(value.encode(errors="replace")) <= limit and value == value.strip()
    return value if carried and not value.startswith(ALIAS) else alias_of(value)


def _plain(spans: Spans, buttons: Sequence[Button]) -> str:
    choices = (f"{button.label}: {button.url}" if button.url else f"• {button.label}" for button in buttons)
    return "\n".join([text_of(spelled_out(spans)), *choices]).strip()
