"""Send a message, and watch what the engine makes of it."""

from collections.abc import Callable
from dataclasses import dataclass

from dimmi.authoring.refusals import Refusal, refusals
from dimmi.dialogue.state import Message, State
from dimmi.dialogue.walk import WATCHER, Search, Walk
from dimmi.environment import blanked
from dimmi.nlu.data import Ranked, Understanding
from dimmi.runtime.runtime import Runtime
from dimmi.turn import Slot, Turn


@dataclass(frozen=True, slots=True)
class Choice:
    """One look for a node among siblings."""

    parent: str | None
    refused: tuple[Refusal, ...]
    found: str | None
    after: int
    """How many of the turn's nodes had fired by then."""


@dataclass(frozen=True, slots=True)
class Trace:
    turn: Turn
    heard: Understanding
    choices: tuple[Choice, ...]
    before: State
    after: State
    pressed: str | None = None
    """The label of the button that the message pressed."""
    greeted: int = 0
    """How many of the replies are the welcome."""
    error: str | None = None

    @property
    def changed(self) -> set[str]:
        old, new = self.before.variables, self.after.variables
        return {name for name in {*old, *new} if old.get(name) != new.get(name)}

    @property
    def variables(self) -> list[str]:
        """Those that the turn changed come first."""
        changed = self.changed
        return sorted({*changed, *self.after.variables}, key=lambda name: (name not in changed, name))

    @property
    def loose(self) -> list[Slot]:
        """The entities that fill no slot."""
        taken = {(slot.start, slot.end) for slot in self.turn.slots}
        return [found for found in self.turn.entities if (found.start, found.end) not in taken]


def trace(runtime: Runtime, bot: str, message: Message, channel: str = "python") -> Trace:
    """A turn like any other: it calls the actions, and is stored."""
    walks: list[Walk] = []
    choices: list[Choice] = []

    def watch(walk: Walk) -> Callable[[Search], None]:
        if walks and walks[-1].setting is not walk.setting:  # After each action, the turn starts over.
            walks.clear()
            choices.clear()
        walks.append(walk)

        def note(search: Search) -> None:
            fired = sum(len(each.fired) for each in walks[: walks.index(walk) + 1])
            choices.append(Choice(search.parent, tuple(refusals(walk, search)), search.found, fired))

        return note

    watching = WATCHER.set(watch)
    try:
        answer = runtime.send(bot, message, channel=channel)
    finally:
        WATCHER.reset(watching)
    if not walks:
        return untraced(answer.turn, answer.state)
    turn, last = answer.turn, walks[-1]
    welcome = runtime.welcome(bot, turn.conversation) if turn.number == 1 else ()
    return Trace(
        turn,
        last.heard,
        tuple(choices),
        walks[0].before,
        answer.state,
        last.pressed.label if last.pressed and message.button else None,
        len(welcome) if turn.replies[: len(welcome)] == welcome else 0,
        last.error and blanked(last.error),
    )


def untraced(turn: Turn, state: State) -> Trace:
    """What the log knows of a turn that nobody watched."""
    heard = Understanding(turn.intent, turn.confidence or 0, tuple(Ranked(*each) for each in turn.ranking))
    return Trace(turn, heard, (), state, state)
