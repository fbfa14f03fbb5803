"""A first dialog for a language model, whose replies lived in a program that the export does not hold."""

from collections.abc import Mapping
from typing import Any

from dimmi.bot.saving import COMMENT
from dimmi.dialogue.wording import built_in
from dimmi.importers.draft import Draft

_UNDERSTOOD = "Understood {{ intent }}{% for name in slots %}, {{ name }} = {{ slots[name] }}{% endfor %}."


def add_dialog(draft: Draft, flows: Mapping[str, dict[str, Any]] | None = None) -> None:
    """One node an intent, which says what was understood. `flows` has the nodes that the export does define."""
    # The node of "faq" would also accept "faq/hours".
    intents = sorted(draft.tree.get("intents", ()), key=lambda name: "/" not in name)
    nodes = [{"intent": name} | (flows or {}).get(name, {"say": {"use": "understood"}}) for name in intents]
    draft.tree["responses"] = {"understood": _UNDERSTOOD}
    draft.tree["dialog"] = [*nodes, {"fallback": True, "say": apology(draft)}]
    draft.tree[COMMENT] = ["The export had no replies. Each node says what was understood: write its `say`."]


def apology(draft: Draft) -> str | None:
    """What the engine says, in the bot's first language, of a message that it does not understand."""
    languages = draft.tree.get("language", "en")
    wording = built_in(languages if isinstance(languages, str) else languages[0])
    return next(saying.text for saying in wording.not_understood or ())
