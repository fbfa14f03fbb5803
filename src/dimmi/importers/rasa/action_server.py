"""The webhook that reaches a project's own action server."""

from typing import Any
from urllib.parse import urlsplit

from dimmi.bot.saving import Noted
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.rasa.domain import Domain, Slot
from dimmi.importers.rasa.file import typed
from dimmi.importers.rasa.nlu import Vocabulary
from dimmi.importers.rasa.project import Project
from dimmi.importers.shapes import filled

DEFAULT_URL = "http://localhost:5055/webhook"


def webhook_of(project: Project, domain: Domain, words: Vocabulary, draft: Draft) -> dict[str, Any]:
    endpoint = typed(project.endpoints.tree.get("action_endpoint")) or {}
    where = project.endpoints.where(project.endpoints.tree, "action_endpoint")

    def secret(label: str) -> str:
        return draft.hidden(f"action server {label}", f"{where} ({label})")

    url = str(endpoint.get("url") or DEFAULT_URL)
    # A reference in a stranger's export must not reach this machine's own variables.
    if "$" in url or "@" in url or urlsplit(url).query:
        url = secret("url")
    elif endpoint.get("token"):
        url += f"?{endpoint.get('token_name', 'token')}={secret('token')}"
    headers = {name: secret(name) for name in endpoint.get("headers") or {}}
    if endpoint.get("basic_auth"):
        headers["Authorization"] = f"Basic {secret('user and password in base64')}"
    if endpoint.get("actions_module"):
        draft.notice(where, "start the actions with `rasa run actions`: they do not run inside dimmi.")
    options = {
        "duckling": list(words.dimensions),
        "roles": domain.roles,
        "renamed": {name: names.variable(name) for name in domain.slots if names.variable(name) != name},
        "forms": {name: list(form.slots) for name, form in domain.forms.items()},
        "slots": {name: _described(slot) for name, slot in domain.slots.items() if _described(slot)},
        "version": 2 if domain.version == 2 else None,
    }
    told = Noted(filled(options), "What actions are told of the domain.")
    webhook = {"url": url, "enabled": False, "protocol": "rasa"} | filled({"headers": headers})
    return webhook | {"actions": domain.actions} | ({"options": told} if told.value else {})


def _described(slot: Slot) -> dict[str, Any]:
    """Only what the bot's `variables` do not show."""
    forms = dict.fromkeys(form for way in slot.mappings for form, _ in way.conditions if form)
    parts = {
        "type": slot.type if slot.type != "any" else None,
        "values": list(slot.values),
        "forms": list(forms),
    }
    return filled(parts)
