"""Compare a finished turn with what a test expects of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import regex

from dimmi.authoring.differences import Difference
from dimmi.bot.filters.texts import PATTERN_SECONDS
from dimmi.bot.sandbox import compare
from dimmi.bot.scripts import Step
from dimmi.dialogue.state import Finished
from dimmi.turn import Slot


def differences(step: Step, done: Finished) -> Iterator[Difference]:
    expect, texts = step.expect, tuple(reply.text for reply in done.replies if reply.text)
    actual: dict[str, Any] = {
        "intent": done.heard.intent,
        "nodes": done.nodes,
        "actions": done.actions,
        "replies": texts,
        "buttons": tuple(button.label for reply in done.replies for button in reply.buttons),
        "outcome": done.outcome,
        "handoff": any(reply.handoff is not None for reply in done.replies),
    }
    written = expect.model_fields_set
    for key, value in actual.items():
        wanted = tuple(map(str.strip, expect.replies)) if key == "replies" else getattr(expect, key)
        if key in written and wanted != value:
            yield Difference(key, wanted, value)
    if done.error and "outcome" not in written:
        yield Difference("error", (), (done.error,))
    if not _holds_in_order(" ".join(map(str, done.replies)), step.bot):
        yield Difference("words in the replies", step.bot, tuple(map(str, done.replies)))
    if expect.matches and not _matches(expect.matches, "\n".join(texts)):
        yield Difference("pattern in the replies", (expect.matches,), texts)
    yield from _in_values("variable", expect.variables, done.state.variables)
    yield from _in_values("slot", expect.slots, _values(done.heard.slots, expect.slots))
    yield from _in_values("entity", expect.entities, _values(done.heard.entities, expect.entities))


def _holds_in_order(said: str, parts: Sequence[str]) -> bool:
    said = " ".join(said.split())
    for part in parts:
        _, found, said = said.partition(" ".join(part.split())) if part.strip() else ("", True, said)
        if not found:
            return False
    return True


def _matches(pattern: str, text: str) -> bool:
    try:
        return regex.search(pattern, text, timeout=PATTERN_SECONDS) is not None
    except TimeoutError:
        return False


def _values(found: Iterable[Slot], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """Each name's first value, or all of them where a list is expected."""
    every: dict[str, list[Any]] = {}
    for slot in found:
        every.setdefault(slot.slot, []).append(slot.value)
    return {
        name: values if isinstance(wanted.get(name), list) else values[0] for name, values in every.items()
    }


def _in_values(kind: str, wanted: Mapping[str, Any], actual: Mapping[str, Any]) -> Iterator[Difference]:
    for name, value in wanted.items():
        if not compare(value, "eq", actual.get(name)):
            yield Difference(f'{kind} "{name}"', value, actual.get(name))
