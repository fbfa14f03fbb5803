"""The dialog tests of IBM's WA-Testing-Tool, a table with a row for each turn, as conversation tests."""

import re
from pathlib import Path
from typing import Any

from dimmi.files import read_lines
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.records import loaded, read_rows

SHAPE = 'A Watson dialog test has the columns "User Input" and "Match Output".'

_PLAIN = re.compile(r"[^\\^$*+?()\[\]{}|]*")
_NAME = r"[\w.-]+"


def is_test_table(path: Path) -> bool:
    return path.suffix.lower() in (".tsv", ".csv") and "Match Output" in next(iter(read_lines(path)), "")


def tests_of(path: Path, draft: Draft) -> dict[str, Any]:
    conversations: list[list[dict[str, Any]]] = [[]]
    for where, row in read_rows(path, {"user input": (), "match output": ()}, SHAPE):
        if row.get("user input") == "NEWCONVERSATION":
            conversations.append([])
        else:
            conversations[-1].append(_turn(row, f"{path.name}:{where.rpartition(':')[2]}", draft))
    held = enumerate(filter(None, conversations), 1)
    return {"tests": [{"name": f"{path.stem} {number}", "turns": turns} for number, turns in held]}


def _turn(row: dict[str, str], where: str, draft: Draft) -> dict[str, Any]:
    turn: dict[str, Any] = {"user": row.get("user input", "")}
    expect: dict[str, Any] = {}
    for column, cell in row.items():
        if not cell or column in ("", "user input", "alternate intents", "turn"):
            continue
        match column, loaded(cell):
            case "match output", _:
                pattern = cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "/" else cell
                if _PLAIN.fullmatch(pattern) and "." not in pattern.rstrip("."):
                    turn["bot"] = draft.reply(pattern, where)
                else:
                    expect["matches"] = f"(?m){pattern}"
            case "match intent", _ if re.fullmatch(_NAME, cell):
                expect["intent"] = cell
            case "match entity", _ if found := re.fullmatch(rf"({_NAME}):([\w .:-]+)", cell):
                expect["entities"] = {_entity(found[1]): found[2]}
            case "context variables", dict(variables):
                turn["variables"] = {names.variable(name): value for name, value in variables.items()}
            case "intents object", [{"intent": intent, **rest}, *_]:
                turn |= {"intent": intent, "confidence": rest.get("confidence", 1)}
            case "entities object", list(given):
                turn["entities"] = [
                    {"slot": _entity(each["entity"]), "value": each["value"]} for each in given
                ]
            case _:
                draft.lose(where, f'the cell of "{column}", which a conversation test cannot say.', turn)
    return turn | {"expect": expect} if expect else turn


def _entity(name: str) -> str:
    return (name.startswith("sys-") and names.builtin(name)) or name
