"""Run logged conversations through a bot, and find the turns that come out otherwise."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from dimmi.authoring.comparing import ASPECTS, ROUTE, Comparer
from dimmi.authoring.differences import Difference
from dimmi.authoring.reenacting import Reenactor, has_intent
from dimmi.authoring.rehearsal import Rehearsal
from dimmi.bot.loading import read_bot
from dimmi.dialogue.state import State
from dimmi.errors import DimmiError, suggest
from dimmi.logs.conversation import Conversation
from dimmi.logs.layout import Layout
from dimmi.pages import some

logger = logging.getLogger(__name__)

Nlu = Literal["own", "logged"]


@dataclass(frozen=True, slots=True)
class Change:
    conversation: str
    turn: int
    text: str
    differences: tuple[Difference, ...]
    """`expected` is what the log has."""
    causes: tuple[str, ...]
    """What is known that may explain it."""


@dataclass(frozen=True, slots=True)
class Replay:
    bot: str
    nlu: Nlu
    conversations: int
    turns: int
    compared: dict[str, int]
    """For each aspect, the turns whose log has it."""
    same: dict[str, int]
    changes: tuple[Change, ...]
    fallbacks: int
    """Turns that the bot does not understand now."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def replay(
    bot: str | Path,
    logs: str | Path | Sequence[str | Path],
    *,
    nlu: Nlu = "own",
    of: str | None = None,
    live: bool = False,
    layout: Layout | None = None,
) -> Replay:
    """What changes when a bot answers the messages of some logs.

    `nlu="logged"` takes each message's intent and entities from the log, and so tests the dialog alone.
    `of` is the bot's name in logs that hold several. No action or webhook is called, unless `live`
    asks for those whose results the log lacks.
    """
    from dimmi.logs.reading import open_logs  # Here, as `check` and `test` have no use for Polars.

    loaded = read_bot(bot)
    player = _Player(Rehearsal(loaded, live), nlu)
    with open_logs(logs, layout=layout, detailed=True) as log:
        wanted = _chosen(log.bots, loaded.name, of)
        if nlu == "logged" and not any(has_intent(turn) for each in log.each(wanted) for turn in each.turns):
            raise DimmiError(
                "These logs have no intents. Leave out `--nlu logged`, and the bot's own model reads them."
            )
        changes = tuple(change for conversation in log.each(wanted) for change in player.play(conversation))
    compared = {aspect: player.compared[aspect] for aspect in ASPECTS if player.compared[aspect]}
    differing = Counter(difference.what for change in changes for difference in change.differences)
    same = {aspect: count - differing[aspect] for aspect, count in compared.items()}
    return Replay(
        loaded.name, nlu, player.conversations, player.turns, compared, same, changes, player.fallbacks
    )


def _chosen(bots: Sequence[str], name: str, of: str | None) -> str | None:
    if of is not None and of not in bots:
        raise DimmiError(f'The logs have no bot "{of}". {suggest(of, bots)}')
    wanted = of or (name if name in bots else None)
    if wanted is None and len(bots) > 1:
        logger.warning("Replaying the conversations of %s. Choose one with --of.", some(bots))
    return wanted


class _Player:
    def __init__(self, rehearsal: Rehearsal, nlu: Nlu) -> None:
        self.rehearsal, self.reenactor = rehearsal, Reenactor(rehearsal.bot, nlu == "logged")
        self.comparer = Comparer(rehearsal.bot)
        self.compared: Counter[str] = Counter()
        self.conversations = self.turns = self.fallbacks = 0

    def play(self, conversation: Conversation) -> Iterator[Change]:
        rehearsal, state, strayed, number = self.rehearsal, State(), None, 0
        self.conversations, self.turns = self.conversations + 1, self.turns + len(conversation.turns)
        for turn in conversation.turns:
            if turn.scheduled and not turn.intent:  # It left the conversation where it stood.
                number, self.turns = turn.number, self.turns - 1
                continue
            causes = []
            if strayed and turn.variables is None:
                causes.append(f"turn {strayed} of this conversation went another way")
            if turn.number != number + 1 and turn.variables is None:
                causes.append("the log lacks the turn before")
            state = self.reenactor.state(state, turn, in_step=turn.number == number + 1 and strayed != number)
            cue = self.reenactor.cue(turn, state)
            # In some logs the bot's first words are a turn of their own, with no message.
            unprompted = turn.number == 1 and not (
                turn.text or turn.version or has_intent(turn) or rehearsal.bot.file.opening
            )
            done = rehearsal.greeting(cue) if unprompted else rehearsal.turn(state, cue)
            aspects = self.comparer.compare(turn, state, cue, done)
            self.compared.update(aspects.keys())
            self.fallbacks += done.outcome == "fallback"
            if found := tuple(filter(None, aspects.values())):
                causes += self.comparer.causes(turn, cue, done, rehearsal.live)
                yield Change(turn.conversation, turn.number, turn.text, found, tuple(causes))
            state, number = done.state, turn.number
            if any(map(aspects.get, ROUTE)):
                strayed = number
                # The next words answer what the log's bot said, so they are offered where that one waited.
                state = self.reenactor.waiting(state, turn.nodes[-1]) if turn.nodes else state
