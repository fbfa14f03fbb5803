"""Run logged conversations through a bot, and find the turns that come out otherwise."""

import html
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from dimmi.authoring.differences import Difference
from dimmi.authoring.rehearsal import Cue, Rehearsal
from dimmi.bot.loading import read_bot
from dimmi.dialogue.state import Finished, Form, Message, State
from dimmi.errors import DimmiError, suggest
from dimmi.logs.conversation import Conversation
from dimmi.logs.sources import read_logs
from dimmi.nlu.data import MAX_TEXT, Ranked, Understanding
from dimmi.pages import some
from dimmi.runtime.runtime import seed_of
from dimmi.turn import Reply, Slot, Turn

logger = logging.getLogger(__name__)

Nlu = Literal["own", "logged"]
ASPECTS = ("intent", "nodes", "actions", "outcome", "replies")
VARIANTS = 60
"""How often a turn is run again with other luck, in search of a reply that the log has."""
UNDATED = 1_799_056_800
"""The time of a turn that has none: Monday 4 January 2027 at 10:00 UTC."""

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|[\s*_`]")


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
) -> Replay:
    """What changes when a bot answers the messages of some logs.

    `nlu="logged"` takes each message's intent and entities from the log, and so tests the dialog alone.
    `of` is the bot's name in logs that hold several. No action or webhook is called, unless `live`
    asks for those whose results the log lacks.
    """
    loaded = read_bot(bot)
    every = read_logs([logs] if isinstance(logs, str | Path) else logs, graphed=False).conversations
    conversations = _chosen(every, loaded.name, of)
    turns = [turn for conversation in conversations for turn in conversation.turns]
    if nlu == "logged" and not any(map(_has_intent, turns)):
        raise DimmiError(
            "These logs have no intents. Leave out `--nlu logged`, and the bot's own model reads them."
        )
    player = _Player(Rehearsal(loaded, live), nlu)
    changes = tuple(change for conversation in conversations for change in player.play(conversation))
    compared = {aspect: player.compared[aspect] for aspect in ASPECTS if player.compared[aspect]}
    differing = Counter(difference.what for change in changes for difference in change.differences)
    same = {aspect: count - differing[aspect] for aspect, count in compared.items()}
    return Replay(loaded.name, nlu, len(conversations), len(turns), compared, same, changes, player.fallbacks)


def _chosen(conversations: Sequence[Conversation], name: str, of: str | None) -> list[Conversation]:
    bots = sorted({conversation.bot for conversation in conversations})
    if of is not None and of not in bots:
        raise DimmiError(f'The logs have no bot "{of}". {suggest(of, bots)}')
    wanted = of or (name if name in bots else None)
    if wanted is None and len(bots) > 1:
        logger.warning("Replaying the conversations of %s. Choose one with --of.", some(bots))
    return [conversation for conversation in conversations if wanted in (None, conversation.bot)]


def _has_intent(turn: Turn) -> bool:
    return turn.intent is not None or turn.confidence is not None


class _Player:
    def __init__(self, rehearsal: Rehearsal, nlu: Nlu) -> None:
        bot = rehearsal.bot
        self.bot, self.nlu, self.rehearsal = bot, nlu, rehearsal
        self.names = {name: name for name in bot.nodes} | {
            n.id: name for name, n in bot.nodes.items() if n.id
        }
        self.compared: Counter[str] = Counter()
        self.fallbacks = 0

    def play(self, conversation: Conversation) -> Iterator[Change]:
        state, strayed, number = State(), None, 0
        for turn in conversation.turns:
            causes = []
            if strayed and turn.variables is None:
                causes.append(f"turn {strayed} of this conversation went another way")
            if turn.number != number + 1 and turn.variables is None:
                causes.append("the log lacks the turn before")
            state = self._as_logged(state, turn, in_step=turn.number == number + 1 and strayed != number)
            cue = self._cue(turn, state)
            # In some logs the bot's first words are a turn of their own, with no message.
            unprompted = turn.number == 1 and not (
                turn.text or turn.version or _has_intent(turn) or self.bot.file.opening
            )
            done = self.rehearsal.greeting(cue) if unprompted else self.rehearsal.turn(state, cue)
            self.fallbacks += done.outcome == "fallback"
            if found := tuple(self._differences(turn, state, cue, done)):
                yield Change(
                    turn.conversation, turn.number, turn.text, found, (*causes, *self._causes(turn, done))
                )
            state, number = done.state, turn.number
            if any(each.what in ("nodes", "actions") for each in found):
                strayed = number
                # The user's next words answer what the log's bot said, so they are offered where that one waited.
                state = self._waiting(state, turn.nodes[-1]) if turn.nodes else state

    def _as_logged(self, state: State, turn: Turn, in_step: bool) -> State:
        state = replace(state, started=state.started or turn.number > 1)
        if turn.variables is not None:
            state = replace(state, variables=turn.variables)
        if turn.waiting is None or in_step:
            return state
        # A log may name a form's question in place of its node, which is then the first to fire.
        asked = [
            name for name in turn.nodes[:1] if name in self.names and self.bot.nodes[self.names[name]].ask
        ]
        return self._waiting(
            state, asked[0] if asked and turn.waiting not in ("", *self.names) else turn.waiting
        )

    def _waiting(self, state: State, logged: str) -> State:
        """The state of a conversation that stopped at a node."""
        state = replace(state, at=None, resume=False, form=None, paused=(), offers=())
        if (name := self.names.get(logged)) is None:
            return state
        node = self.bot.nodes[name]
        unanswered = (
            slot for slot, q in node.ask.items() if q.required and state.variables.get(slot) is None
        )
        if asking := next(unanswered, None):
            return replace(state, form=Form(name, asking))
        if target := next((case.jump for case in (node, *node.cases) if case.at == "input"), None):
            return replace(state, at=target, resume=True)
        return replace(state, at=name if node.then else None)

    def _cue(self, turn: Turn, state: State) -> Cue:
        heard = None
        if (self.nlu == "logged" and _has_intent(turn)) or not turn.text:
            slots = tuple(map(self._known, turn.slots))
            typed = (replace(slot, slot=slot.entity) for slot in slots if slot.entity)
            confidence = float(turn.intent is not None) if turn.confidence is None else turn.confidence
            ranking = turn.ranking or (((turn.intent, confidence),) if turn.intent else ())
            heard = Understanding(
                turn.intent,
                confidence,
                tuple(Ranked(*each) for each in ranking),
                slots,
                tuple(map(self._known, turn.entities)) or tuple(typed),
                language=state.context.language or self.bot.file.language[0],
            )
        results: dict[str, list[Any]] = {}
        for action in turn.actions:
            if action.variables is not None:
                results.setdefault(action.name, []).append(action.variables)
        return Cue(
            Message(conversation="replay", text=turn.text[:MAX_TEXT]),
            datetime.fromtimestamp(turn.time or UNDATED, ZoneInfo(self.bot.file.time_zone)),
            seed_of(turn.bot, turn.conversation, turn.number - 1),
            heard,
            results,
            # A log that has the variables shows the greeting as a turn of its own, whatever was typed.
            opening=turn.number == 1 and turn.variables is not None,
        )

    def _known(self, slot: Slot) -> Slot:
        """A value under its built-in entity's name, if the bot does not know the log's name for it."""
        entities = self.bot.entities
        foreign = slot.slot.startswith("sys-") and not entities.declares(slot.slot)
        return replace(slot, slot=slot.entity) if foreign and slot.entity else slot

    def _differences(self, turn: Turn, state: State, cue: Cue, done: Finished) -> Iterator[Difference]:
        pairs: dict[str, tuple[Any, Any]] = {}
        if _has_intent(turn) and cue.heard is None:
            pairs["intent"] = turn.intent, done.heard.intent
        if turn.nodes or turn.version:
            pairs["nodes"] = tuple(self.names.get(name, name) for name in turn.nodes), done.nodes
        elif turn.actions:
            pairs["actions"] = tuple(action.name for action in turn.actions), done.actions
        if turn.outcome:
            pairs["outcome"] = turn.outcome, done.outcome
        if turn.replies or turn.nodes:
            pairs["replies"] = _texts(turn.replies), _texts(done.replies)
        self.compared.update(pairs.keys())
        found = [Difference(aspect, *pair) for aspect, pair in pairs.items() if pair[0] != pair[1]]
        on_course = not any(each.what in ("nodes", "actions") for each in found)
        for each in found:
            if each.what != "replies" or not self._could_say(each.expected, state, cue, done, on_course):
                yield each

    def _could_say(
        self, logged: Sequence[str], state: State, cue: Cue, done: Finished, on_course: bool
    ) -> bool:
        """Whether replies differ only in markup and spacing, or as variants that the bot chooses among."""
        wanted = [_bare(text) for text in logged]
        possible: set[tuple[int, str]] = set()
        cue, other = replace(cue, heard=done.heard), done
        # A second run must not call an action again.
        cue = replace(cue, results={c.name: [c.variables or {}] for c in done.calls} | dict(cue.results))
        for luck in range(VARIANTS if on_course and self._varies else 1):
            if luck:
                cycles = dict.fromkeys(done.state.cycles, luck - 1)
                other = Rehearsal(self.bot).turn(replace(state, cycles=cycles), replace(cue, seed=str(luck)))
            said = [_bare(text) for text in _texts(other.replies)]
            possible.update(enumerate(said) if len(said) == len(wanted) else ())
            if "".join(said) == "".join(wanted) or (wanted and possible.issuperset(enumerate(wanted))):
                return True
        return False

    @cached_property
    def _varies(self) -> bool:
        dumped = self.bot.file.model_dump_json(exclude_defaults=True, exclude={"intents", "entities"})
        return re.search("random|cycle|chance", dumped) is not None

    def _causes(self, turn: Turn, done: Finished) -> Iterator[str]:
        if gone := [name for name in turn.nodes if name not in self.names]:
            yield f"the bot has no node {some(gone)}"
        if turn.intent and turn.intent not in self.bot.file.intents:
            yield f"the bot has no intent {turn.intent}"
        known = {action.name for action in turn.actions if action.variables is not None}
        if not self.rehearsal.live and (
            guessed := [call.name for call in done.calls if call.name not in known]
        ):
            yield f"the log has no result of {some(guessed)}, so it returned nothing"
        if turn.outcome == "error":
            yield "the logged turn ended in an error"
        if done.error:
            yield done.error


def _texts(replies: Sequence[Reply]) -> tuple[str, ...]:
    return tuple(reply.text for reply in replies if reply.text)


def _bare(text: str) -> str:
    return _MARKUP.sub("", html.unescape(text))
