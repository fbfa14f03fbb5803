"""A skill's calls to other programs: its webhook, Cloud Functions, and actions of the client."""

import re
from typing import Any
from urllib.parse import urlsplit

from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.watson.places import Place
from dimmi.importers.watson.skill import Action, Skill
from dimmi.importers.watson.vocabulary import result_variable

_PUBLIC_HEADERS = ("accept", "accept-language", "content-type", "user-agent")


def add_webhooks(skill: Skill, draft: Draft) -> None:
    for webhook in skill.webhooks:
        if not webhook.url.strip():
            continue
        where, url, address = f'webhook "{webhook.name}"', webhook.url.strip(), urlsplit(webhook.url)
        if address.query or "@" in address.netloc or "${" in url or address.scheme not in ("http", "https"):
            url = draft.hidden(f"{webhook.name} url", f"{where}, url")
        written: dict[str, Any] = {"url": url, "protocol": "plain"}
        for header in webhook.headers:
            value = header.value
            if re.search(r"<\?|(?<!\w)\$[A-Za-z(]", value):
                draft.lose(
                    where, f"the header {header.name}, which reads a variable. Headers are fixed.", written
                )
                continue
            if header.name.lower() not in _PUBLIC_HEADERS or "${" in value:
                value = draft.hidden(f"{webhook.name} {header.name}", f"{where}, header {header.name}")
            written.setdefault("headers", {})[header.name] = value
        draft.tree.setdefault("webhooks", {})[webhook.name] = written


def call_of(place: Place, action: Action) -> dict[str, Any]:
    """Watson goes on after a failed call, and leaves it to the node's conditions to notice."""
    name = re.sub(r"\W+", "_", action.name.rpartition("/")[2]).strip("_") or "main_webhook"
    name = action.name if action.name in place.draft.tree.get("webhooks", {}) else name
    webhooks = place.draft.tree.setdefault("webhooks", {})
    if name not in webhooks:
        url = place.draft.hidden(f"{name} url", f'the address that now serves "{name}"')
        webhooks[name] = {"url": url, "protocol": "plain"}
        place.notice(f'The export has no address for "{name}", so that webhook reads it from {url}.')
    if action.credentials:
        place.notice(
            f'The Cloud Functions credentials are not sent. Give the webhook "{name}" the headers it needs.'
        )
    call: dict[str, Any] = {"action": name}
    if send := place.value(action.parameters, name):
        call["send"] = send
    if "." in (into := result_variable(action)):
        place.lose(
            f"the place {into} for the call's result, which goes to the variable {into.replace('.', '_')}."
        )
    if into:
        call["into"] = names.variable(into.replace(".", "_"))
    return call | {"optional": True}


def client_request(place: Place, actions: list[Action]) -> dict[str, Any]:
    """The payload that asks the host application to act, in the form that it knows."""
    for action in actions:
        if into := result_variable(action):
            place.draft.host_variable(names.variable(into.partition(".")[0]))
    asked = [
        action.model_dump(include={"name", "type", "result_variable"})
        | {
            "result_variable": result_variable(action),
            "parameters": place.value(action.parameters, action.name),
        }
        for action in actions
    ]
    return {"payload": {"actions": asked}}
