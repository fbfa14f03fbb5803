"""What a draft makes better and worse: on its own lessons, on the bot's tests and on the latest conversations."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, get_args

import sqlalchemy as sa

from dimmi.authoring.reenacting import Reenactor
from dimmi.authoring.rehearsal import Rehearsal
from dimmi.authoring.scripts import script_files
from dimmi.authoring.testing import TestResult, run_tests
from dimmi.bot.bot import Bot
from dimmi.dialogue.state import Finished, State
from dimmi.nlu.markup import read_markup
from dimmi.store.log import as_conversations
from dimmi.store.tables import turns
from dimmi.teaching.drafts import Draft
from dimmi.teaching.lessons import message_key
from dimmi.turn import Turn

CONVERSATIONS, TURNS = 30, 300
"""The conversations of so many lessons are replayed, and those of so many of the latest turns."""
OPENING = 20
"""The turns of each that are."""

Verdict = Literal["worse", "changed", "better"]


@dataclass(frozen=True, slots=True)
class Change:
    turn: Turn
    before: Finished
    after: Finished
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Review:
    draft: Draft
    tests: Sequence[tuple[TestResult, TestResult]]
    """Each without the draft and with it."""
    replayed: int
    changes: Sequence[Change]
    """The worse first."""
    seconds: float = 0

    @property
    def broken(self) -> list[TestResult]:
        return [after for before, after in self.tests if before.passed and not after.passed]

    @property
    def mended(self) -> list[TestResult]:
        return [after for before, after in self.tests if after.passed and not before.passed]


def review_of(draft: Draft, engine: sa.Engine, name: str, train: Callable[[], None]) -> Review:
    """`train` puts the draft's model in the cache, while the present bot plays its part. No action is called."""
    old, new = Rehearsal(draft.before.bot), Rehearsal(draft.after.bot)
    reenactor, played = Reenactor(old.bot, logged_nlu=False), []
    with ThreadPoolExecutor(1) as pool:
        training, tested = pool.submit(train), _tested(old.bot)
        for conversation in _conversations(engine, name, [each.conversation for each in draft.lessons]):
            state = State()
            for turn in (turn for turn in conversation if not turn.scheduled):
                done = old.turn(state, cue := reenactor.cue(turn, state))
                played.append((turn, state, cue, done))
                state = done.state
        training.result()
    taught = {e.key: e.intent for e in draft.lessons}
    taught |= {message_key(read_markup(e.line)[0]): e.intent for e in draft.lessons}
    # Both meet each message in the same state, so that one difference does not cause ten.
    changes = [
        Change(turn, before, after, _verdict(turn, before, after, taught))
        for turn, state, cue, before in played
        if _gist(before) != _gist(after := new.turn(state, cue))
    ]
    changes.sort(key=lambda change: get_args(Verdict).index(change.verdict))
    return Review(draft, list(zip(tested, _tested(new.bot), strict=True)), len(played), changes)


def _tested(bot: Bot) -> Sequence[TestResult]:
    return run_tests(bot).results if bot.folder and script_files(bot.folder / "tests") else ()


def _gist(done: Finished) -> object:
    return done.nodes, done.outcome, [reply.text for reply in done.replies]


def _verdict(turn: Turn, before: Finished, after: Finished, taught: dict[str, str | None]) -> Verdict:
    """Only a person knows whether a new answer to a message that had another, or none, is right."""
    if (key := message_key(turn.text)) in taught and after.heard.intent == taught[key]:
        return "better"
    was_good = before.outcome == "answered" and (turn.feedback or 0) >= 0
    if was_good and (after.outcome != "answered" or turn.feedback or (before.nodes and not after.nodes)):
        return "worse"
    learnt = after.heard.intent is not None and after.heard.intent in taught.values()
    return "better" if before.outcome == "fallback" and after.outcome == "answered" and learnt else "changed"


def _conversations(engine: sa.Engine, bot: str, first: Sequence[str]) -> Iterator[list[Turn]]:
    latest = sa.select(turns.c.conversation).filter_by(bot=bot).order_by(turns.c.time.desc()).limit(TURNS)
    with engine.connect() as connection:
        ids = list(dict.fromkeys([*first[-CONVERSATIONS:], *connection.scalars(latest)]))
        query = (
            sa.select(turns)
            .filter_by(bot=bot)
            .where(turns.c.conversation.in_(ids), turns.c.number <= OPENING)
        )
        rows = connection.execute(query.order_by(turns.c.conversation, turns.c.number)).all()
    return as_conversations(rows)
