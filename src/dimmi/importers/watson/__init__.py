"""Import a dialog skill of IBM Watson Assistant."""

from typing import Any

from dimmi.bot.fields import time_zone_name
from dimmi.bot.saving import Noted
from dimmi.errors import DimmiError
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.source import Source
from dimmi.importers.watson.dialog import dialog_of
from dimmi.importers.watson.language import add_language
from dimmi.importers.watson.places import Conversion
from dimmi.importers.watson.scripts import is_test_table, tests_of
from dimmi.importers.watson.skill import Skill
from dimmi.importers.watson.vocabulary import vocabulary_of
from dimmi.importers.watson.webhooks import add_webhooks
from dimmi.names import repeated
from dimmi.records import parse

_OTHER_KINDS = {
    "action": "a Watson actions skill, whose steps are another model than a dialog's tree",
    "search": "a Watson search skill, which only points at a Discovery collection",
    "log": "a Watson log, which `dimmi replay` and `dimmi analyze` read",
    "bare": "a Watson workspace without its content, as the API returns it unless asked for export=true",
}


def recognises(source: Source) -> bool:
    return bool(source.documents(_workspaces) or (source.path.is_file() and source.documents(_other_kind)))


def convert(source: Source) -> Draft:
    path, document = source.document(_workspaces if source.documents(_workspaces) else _other_kind)
    workspaces = _workspaces(document)
    dialogs = [each for each in workspaces if not _other_kind(each)]
    # An assistant that is built of actions also has a dialog skill, which is empty.
    if not any(each.get("dialog_nodes") or each.get("intents") for each in dialogs) and (
        kind := next(filter(None, map(_other_kind, [*workspaces, document])), None)
    ):
        raise DimmiError(
            f"{path}: this is {_OTHER_KINDS[kind]}. dimmi imports dialog skills: "
            "if the assistant has one, download it from its Dialog page."
        )
    workspace = max(dialogs, key=lambda each: len(each.get("dialog_nodes") or ()))
    skill = parse(Skill, workspace, str(path), "Download the skill again.")
    if twice := repeated(node.dialog_node for node in skill.dialog_nodes):
        raise DimmiError(f'{path}: several nodes have the id "{twice}". Give each its own.')
    draft, vocabulary = Draft("watson"), vocabulary_of(skill)
    for other in workspaces:
        if other is not workspace:
            draft.lose(f'skill "{other.get("name", "")}"', "this skill. One dialog skill makes one bot.")
    draft.comment(draft.tree, ". ".join(filter(None, [skill.name.strip(), skill.description.strip()])))
    add_language(skill, vocabulary, draft)
    add_webhooks(skill, draft)
    _add_settings(skill, draft)
    draft.tree["dialog"] = dialog_of(Conversion(skill, vocabulary, draft))
    if not draft.tree["dialog"]:
        draft.notice("dialog", "The skill has no dialog, so the bot only understands. Add nodes to `dialog`.")
        draft.tree |= {"dialog": [{"fallback": True}], "wording": {}, "opening": None}
    for name in sorted({*vocabulary.variables, *(name.removesuffix("_") for name in draft.host_variables)}):
        if names.variable(name) != name:
            draft.notice(
                f"variable ${name}", f'It is called "{names.variable(name)}", as expressions use its name.'
            )
    for table in filter(is_test_table, source.files):
        draft.files[f"tests/{table.stem}.yml"] = tests_of(table, draft)
    # A dialog of entities and conditions alone is a working bot.
    draft.needs_examples = not skill.dialog_nodes or bool(skill.intents)
    return draft


def _workspaces(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The API's v1 and the editor export a workspace. v2 wraps it in a skill, and an assistant lists skills."""
    skills = document.get("assistant_skills") or document.get("skills") or [document]
    found = []
    for skill in skills if isinstance(skills, list) else ():
        if not isinstance(skill, dict):
            continue
        workspace = {**skill, **skill["workspace"]} if isinstance(skill.get("workspace"), dict) else skill
        intents = workspace.get("intents")
        taught = isinstance(intents, list) and intents and isinstance(intents[0], dict)
        if (
            workspace.keys() & {"dialog_nodes", "counterexamples"}
            or {"workspace", "actions"} <= workspace.keys()
            or (taught and {"intent", "examples"} <= workspace["intents"][0].keys())
        ):
            found.append(workspace)
    return found


def _other_kind(document: dict[str, Any]) -> str | None:
    if "workspace" in document and (document.get("actions") or document.get("type") == "action"):
        return "action"
    if "search_settings" in document and not document.get("dialog_nodes"):
        return "search"
    if {"logs", "pagination"} <= document.keys():
        return "log"
    bare = {"workspace_id", "learning_opt_out"} <= document.keys() and not _workspaces(document)
    return "bare" if bare else None


def _add_settings(skill: Skill, draft: Draft) -> None:
    wording: dict[str, Any] = {
        "not_understood": Noted("", "Watson says nothing when no node accepts a message.")
    }
    draft.tree |= {"opening": True, "dead_end": "stop", "wording": wording}
    if (asking := skill.settings.disambiguation).enabled:
        draft.tree["repair"] = ["clarify"]
        texts = {"clarify": asking.prompt, "neither": asking.none_of_the_above_prompt}
        wording |= {key: names.literal(text) for key, text in texts.items() if text.strip()}
    if skill.settings.spelling_auto_correct:
        draft.notice(
            "autocorrection", "Intents and entities tolerate typos, and `text` is what the user typed."
        )
    for zone in dict.fromkeys(
        str(n.context["timezone"]) for n in skill.dialog_nodes if n.context.get("timezone")
    ):
        try:
            known = draft.tree.setdefault("time_zone", time_zone_name(zone))
        except ValueError:
            known = None
        if known != zone:
            draft.lose(
                "variable $timezone", f"the change of zone to {zone}. Send `time_zone` with a message."
            )
