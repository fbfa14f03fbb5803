"""LUIS's text format, `.lu`, read into the shape of its JSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dimmi.files import read_lines
from dimmi.importers.source import Source

_NAME = r"""("[^"]+"|'[^']+'|[^\s=(]+)"""
_ENTITY = re.compile(
    rf"@\s*(?:(ml|list|regex|prebuilt|composite|phraselist|patternany|intent)\s+)?{_NAME}([^=]*)(?:=\s*(.*))?",
    re.I,
)
_CHILD = re.compile(rf"@\s*{_NAME}\s+{_NAME}")
_OLD_ENTITY = re.compile(r"\$\s*([^:]+?)\s*:\s*(.+)")
_CULTURE = re.compile(r">\s*!#\s*@app\.culture\s*=\s*(\S+)")
_PIECE = re.compile(r"\\(.)|\{\s*@?\s*([^{}=]+?)\s*=\s*|(\})|(.)")
_PATTERN = re.compile(r"(?<!\\)\{[^{}=]+\}")


def lu_files(source: Source) -> list[Path]:
    return [path for path in source.files if path.suffix.lower() == ".lu"]


def read_app(source: Source) -> dict[str, Any]:
    """All the files make one app. `unread` has the place and text of each line that is no part of one."""
    lists = (
        "intents utterances patterns entities closedLists regex_entities prebuiltEntities phraselists unread"
    )
    app: dict[str, Any] = {key: [] for key in lists.split()}
    declared: dict[str, dict[str, Any]] = {}
    for path in lu_files(source):
        for where, head, items in _sections(path, source.where(path)):
            if culture := _CULTURE.match(head):
                app["culture"] = culture[1]
            elif intent := re.fullmatch(r"#+\s*([^#?\s].*)", head):
                _add_intent(app, intent[1], items)
            elif old := _OLD_ENTITY.fullmatch(head):
                _declare(app, declared, *_as_today(old[1], old[2], items))
            elif entity := _ENTITY.fullmatch(head):
                _declare(app, declared, entity, items)
            elif not head.startswith(">"):
                app["unread"].append((where, head))
    return app


def _sections(path: Path, name: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each line that is not an item of a list, with the items under it."""
    sections: list[tuple[str, str, list[str]]] = []
    fenced = False
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.startswith("```"):
            fenced = not fenced
        elif fenced or not line or (line[0] == ">" and not _CULTURE.match(line)):
            continue
        elif line[0] in "-*+" and sections:
            sections[-1][2].append(line[1:].strip())
        else:
            sections.append((f"{name}:{number}", line, []))
    yield from sections


def _add_intent(app: dict[str, Any], name: str, lines: list[str]) -> None:
    app["intents"].append({"name": name})
    for line in filter(None, lines):
        if _PATTERN.search(line):
            app["patterns"].append({"pattern": re.sub(r"\{\s*@\s*", "{", line), "intent": name})
        else:
            app["utterances"].append({**_labelled(line), "intent": name})


def _labelled(line: str) -> dict[str, Any]:
    """`{@entity=words}`, also within each other."""
    text, length, opened, labels = "", 0, [], []
    for escaped, name, closing, plain in _PIECE.findall(line):
        if name:
            entity, _, role = name.partition(":") if "::" not in name else (name, "", "")
            opened.append({"entity": entity, "role": role, "startPos": length})
        elif closing and opened:
            labels.append(opened.pop() | {"endPos": length - 1})
        else:
            text += (sign := escaped or closing or plain)
            length += 1 + (sign > "\uffff")  # In UTF-16.
    return {"text": text, "entities": labels}


def _as_today(name: str, kind: str, items: list[str]) -> tuple[re.Match[str] | None, list[str]]:
    """`$PREBUILT:number`, `$code:/[0-9]+/`, `$city:simple`, or `$city:Rome=` above its synonyms."""
    if name.lower() == "prebuilt":
        line = f"@ prebuilt {kind}"
    elif kind.startswith("/"):
        line = f'@ regex "{name}" = {kind}'
    elif kind.endswith("="):
        line, items = f'@ list "{name}"', [f"{kind[:-1]}:", *items]
    else:
        line = f'@ {"phraselist" if kind.lower().startswith("phraselist") else "ml"} "{name}"'
    return _ENTITY.fullmatch(line), items


def _declare(
    app: dict[str, Any], declared: dict[str, dict[str, Any]], head: re.Match[str] | None, items: list[str]
) -> None:
    """An entity may be named first, and defined further down without its kind."""
    if not head or (head[1] or "").lower() == "intent":
        return
    name = head[2].strip("\"'")
    if name not in declared:
        kind = (head[1] or "ml").lower()
        lists = {"list": "closedLists", "regex": "regex_entities", "prebuilt": "prebuiltEntities"}
        declared[name] = {"name": name, "kind": kind, "roles": [], "subLists": [], "children": []}
        app["phraselists" if kind == "phraselist" else lists.get(kind, "entities")].append(declared[name])
    entity = declared[name]
    roles = re.sub(r"(?i)^\s*hasRoles?|\busesFeatures?\b.*", "", head[3])
    entity["roles"] += [role.strip(" \"'") for role in roles.split(",") if role.strip()]
    for item in filter(None, [head[4], *items]):
        if entity["kind"] == "regex":
            entity["regexPattern"] = item.removeprefix("/").removesuffix("/")
        elif entity["kind"] == "list" and (item.endswith(":") or not entity["subLists"]):
            entity["subLists"].append({"canonicalForm": item.removesuffix(":"), "list": []})
        elif entity["kind"] == "list":
            entity["subLists"][-1]["list"] += re.split("[,;]", item)
        elif (child := _CHILD.match(item)) and child[1].lower() != "ml":
            entity["children"].append({"name": child[2].strip("\"'"), "instanceOf": child[1].strip("\"'")})
