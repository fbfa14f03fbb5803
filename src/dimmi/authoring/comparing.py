"""Compare a finished turn with the one that a log has."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from dimmi.authoring.differences import Difference
from dimmi.authoring.names import is_intent
from dimmi.authoring.reenacting import has_intent
from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.bot.bot import Bot
from dimmi.dialogue.state import Finished, State
from dimmi.pages import some
from dimmi.turn import Reply, Turn

ASPECTS = ("intent", "nodes", "actions", "outcome", "replies")
ROUTE = ("nodes", "actions")
"""The aspects that say which way a turn went."""
VARIANTS = 60
"""How often a turn is run again with other luck, in search of a reply that the log has."""

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|[\s*_`]")


class Comparer:
    def __init__(self, bot: Bot) -> None:
        self.bot, self.names = bot, bot.graph.names

    def compare(self, turn: Turn, state: State, cue: Cue, done: Finished) -> dict[str, Difference | None]:
        """Each aspect that the log has, and how it differs."""
        pairs: dict[str, tuple[Any, Any]] = {}
        if has_intent(turn) and cue.heard is None:
            pairs["intent"] = turn.intent, done.heard.intent
        if turn.nodes or turn.version:
            pairs["nodes"] = tuple(self.names.get(name, name) for name in turn.nodes), done.nodes
        elif turn.actions:
            pairs["actions"] = tuple(action.name for action in turn.actions), done.actions
        if turn.outcome:
            pairs["outcome"] = turn.outcome, done.outcome
        if turn.replies or turn.nodes:
            pairs["replies"] = _texts(turn.replies), _texts(done.replies)
        found = {
            what: Difference(what, *pair) if pair[0] != pair[1] else None for what, pair in pairs.items()
        }
        tries = VARIANTS if self._varies and not any(map(found.get, ROUTE)) else 0
        if found.get("replies") and _among(turn.replies, self._variants(state, cue, done, tries)):
            found["replies"] = None
        return found

    def causes(self, turn: Turn, cue: Cue, done: Finished, live: bool) -> Iterator[str]:
        """What is known that may explain a difference."""
        if gone := [name for name in turn.nodes if name not in self.names]:
            yield f"the bot has no node {some(gone)}"
        if turn.intent and not is_intent(self.bot, turn.intent):
            yield f"the bot has no intent {turn.intent}"
        if not live and (guessed := [call.name for call in done.calls if call.name not in cue.results]):
            yield f"the log has no result of {some(guessed)}, so it returned nothing"
        if turn.outcome == "error":
            yield "the logged turn ended in an error"
        if done.error:
            yield done.error

    def _variants(self, state: State, cue: Cue, done: Finished, tries: int) -> Iterator[Sequence[Reply]]:
        yield done.replies
        # A second run must not call an action again.
        results = {call.name: [call.variables] for call in done.calls} | dict(cue.results)
        for luck in range(tries):
            lucky = replace(state, cycles=dict.fromkeys(done.state.cycles, luck))
            again = replace(cue, heard=done.heard, results=results, seed=str(luck))
            yield Rehearsal(self.bot).turn(lucky, again).replies

    @cached_property
    def _varies(self) -> bool:
        dumped = self.bot.file.model_dump_json(exclude_unset=True, exclude={"intents", "entities"})
        return re.search("random|cycle|chance", dumped) is not None


def _among(logged: Sequence[Reply], variants: Iterator[Sequence[Reply]]) -> bool:
    """Whether the bot can say each logged reply, markup and spacing aside."""
    wanted = [_bare(text) for text in _texts(logged)]
    possible: set[tuple[int, str]] = set()
    for replies in variants:
        said = [_bare(text) for text in _texts(replies)]
        possible.update(enumerate(said) if len(said) == len(wanted) else ())
        if "".join(said) == "".join(wanted) or (wanted and possible.issuperset(enumerate(wanted))):
            return True
    return False


def _texts(replies: Sequence[Reply]) -> tuple[str, ...]:
    return tuple(reply.text for reply in replies if reply.text)


def _bare(text: str) -> str:
    return _MARKUP.sub("", html.unescape(text))
