"""A bot's cards as a tree for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len, chop_cells

from dimmi.authoring.outline import Card


def as_text(cards: Sequence[Card], width: int = 120) -> str:
    """A tree with one line for each node. Replies are cut short, so that conditions and jumps stay in view."""
    stems: list[str] = []
    open_levels: list[bool] = []
    for card in reversed(cards):
        open_levels = (open_levels + [False] * card.depth + [False])[: card.depth + 1]
        trunk = "".join("│  " if below else "   " for below in open_levels[1:-1])
        stems.append(trunk + ("├─ " if open_levels[-1] else "└─ ") if card.depth else "")
        open_levels[-1] = True
    return "\n".join(_line(stem, card, width) for stem, card in zip(reversed(stems), cards, strict=True))


def _line(stem: str, card: Card, width: int) -> str:
    facts = [
        f for f in card.facts if f.kind not in ("say", "buttons", "set") and f.shown != f"intent {card.name}"
    ]
    line = "  ".join([stem + card.name, *(" ".join(fact.shown.split()) for fact in facts)])
    said = " ".join(fact.shown for fact in card.facts if fact.kind == "say")
    room = width - cell_len(line) - 5
    if not said or room < 12:
        return line
    return f"{line}  “{said if cell_len(said) <= room else chop_cells(said, room)[0] + '…'}”"
