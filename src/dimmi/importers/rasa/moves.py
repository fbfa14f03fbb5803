"""A story as the moves of its user and its bot, with what it leaves unsaid about forms filled in."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from dimmi.importers.rasa.domain import DEACTIVATE, Domain
from dimmi.importers.rasa.stories import Did, Looped, Said, Stored, Story


@dataclass(slots=True)
class Move:
    """A message or an action. The first move is neither: it holds the state that the story starts in."""

    said: Said | None = None
    action: str | None = None
    slots: dict[str, Any] = field(default_factory=dict)
    """Those that the story sets right after it."""
    loop: str | None = None
    """The form that is active after it."""
    loop_stated: bool = False
    """Whether the story has said so by now. A rule that has not applies in any form, or none."""
    is_answer: bool = False
    """Whether it is a message that a form takes, which rules and stories never see."""

    @property
    def asks(self) -> bool:
        return self.action is not None and self.action == self.loop


def moves_of(story: Story, domain: Domain) -> list[Move]:
    moves, assumed = [Move()], False
    for step in (*story.conditions, *story.steps):
        last = moves[-1]
        if isinstance(step, Said | Did) and last.asks and (assumed or isinstance(step, Did)):
            last.loop = None  # The story goes on as if the form were done.
        if isinstance(step, Said) and last.said and moves[-2].asks:
            # Answers in a row, written without the form's runs between them.
            moves.append(Move(action=last.loop, loop=last.loop, loop_stated=True))
        following = Move(loop=last.loop, loop_stated=last.loop_stated)
        match step:
            case Stored(slots):
                last.slots |= slots
            case Looped(None) if last.loop and not last.action and domain.is_form(last.loop):
                # A form's end, written without the form's last run.
                moves.append(Move(action=last.loop, loop_stated=True))
            case Looped(form):
                last.loop, last.loop_stated, assumed = form, True, False
            case Said():
                following.said = step
                moves.append(following)
            case Did(action):
                following.action = action
                if last.said and last.loop == action != moves[-2].loop and not story.is_rule:
                    last.loop = moves[-2].loop  # A form's start, written before the form's first run.
                if domain.is_form(action) or action == DEACTIVATE:
                    assumed = last.loop != action
                    following.loop, following.loop_stated = None if action == DEACTIVATE else action, True
                moves.append(following)
    for (before, move), after in zip(pairwise(moves), moves[2:], strict=False):
        listening = before.asks or (before is moves[0] and not story.is_rule)
        move.is_answer = bool(move.said and listening and before.loop and after.action == before.loop)
        if move.is_answer and "requested_slot" in move.slots:
            # The next question, written before the run of the form that chose it.
            after.slots.setdefault("requested_slot", move.slots.pop("requested_slot"))
    return moves
