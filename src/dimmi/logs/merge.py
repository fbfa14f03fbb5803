"""Join the pieces of conversations that overlapping pages of a log hold, keeping every turn once."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from dimmi.logs.conversation import Conversation
from dimmi.turn import Turn


@dataclass(frozen=True, slots=True)
class Piece:
    """What one place in a log says about one conversation. Every reader yields these."""

    conversation: Conversation
    numbered: bool
    """Whether the turn numbers are the log's own, rather than positions in this piece."""


def merge(pieces: Sequence[Piece]) -> Conversation:
    """The conversation that these pieces are parts or copies of."""
    found: dict[Hashable, Turn] = {}
    # A page from before the first message holds one empty turn, which the later pages replace.
    spoken = [
        piece for piece in pieces if any(t.text or t.replies or t.nodes for t in piece.conversation.turns)
    ]
    for piece in spoken or pieces:
        for key, turn in _identified(piece):
            # A page exported later may hold the reply or the feedback that an earlier one lacks.
            found[key] = max(found.get(key, turn), turn, key=_completeness)
    turns = list(found.values())
    if all(piece.numbered for piece in spoken):
        turns.sort(key=lambda turn: turn.number)
    else:
        if all(turn.time is not None for turn in turns):
            turns.sort(key=lambda turn: turn.time or 0)
        turns = [t if t.number == n else replace(t, number=n) for n, t in enumerate(turns, 1)]
    parts = [piece.conversation for piece in pieces]
    return Conversation(
        tuple(turns),
        egregious=next((part.egregious for part in parts if part.egregious is not None), None),
        domain=next((part.domain for part in parts if part.domain), None),
    )


def _identified(piece: Piece) -> Iterator[tuple[Hashable, Turn]]:
    """Each turn under a key that its copy on another page shares."""
    seen: Counter[Hashable] = Counter()
    for turn in piece.conversation.turns:
        if piece.numbered or turn.time is None:
            yield (turn.number, turn.text), turn
        else:
            # Clocks are coarse: a user can send the same words twice within one tick.
            seen[turn.time, turn.text] += 1
            yield (turn.time, turn.text, seen[turn.time, turn.text]), turn


def _completeness(turn: Turn) -> tuple[int, int, bool]:
    return len(turn.replies), len(turn.nodes), turn.feedback is not None
