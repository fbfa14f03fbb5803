"""A first dialog for a language model, whose replies lived in a program that the export does not hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from dimmi.bot.saving import COMMENT
from dimmi.importers.draft import Draft

_UNDERSTOOD = "Understood {{ intent }}{% for name in slots %}, {{ name }} = {{ slots[name] }}{% endfor %}."


def add_dialog(draft: Draft, flows: Mapping[str, dict[str, Any]] | None = None) -> None:
    """One node an intent, which says what was understood. `flows` has the nodes that the export does define."""
    # The node of "faq" would also accept "faq/hours".
    intents = sorted(draft.tree.get("intents", ()), key=lambda name: "/" not in name)
    nodes = [{"intent": name} | (flows or {}).get(name, {"say": {"use": "understood"}}) for name in intents]
    draft.tree["responses"] = {"understood": _UNDERSTOOD}
    draft.tree["dialog"] = [*nodes, {"fallback": True, "say": "I did not understand that."}]
    draft.tree[COMMENT] = ["The export had no replies. Each node says what was understood: write its `say`."]


def one_of(variants: Sequence[Any]) -> Any:
    return variants[0] if len(variants) == 1 else {"random": list(variants)}
