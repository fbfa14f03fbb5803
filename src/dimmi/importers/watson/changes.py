"""Watson's methods that change a variable in place, as new values for it."""

from typing import TYPE_CHECKING

from dimmi.importers import names
from dimmi.importers.watson import methods
from dimmi.importers.watson.code import NONE, Code, choice, item, piped
from dimmi.importers.watson.message import key_of
from dimmi.importers.watson.spel import Call, Literal, Name, Short, SpelError, Tree

if TYPE_CHECKING:
    from dimmi.importers.watson.translator import Translator

_CHANGES = ("append", "add", "addAll", "remove", "removeValue", "set", "put", "addProperty", "clear")


def removal(translator: "Translator", call: Call) -> Code:
    match call.arguments:
        case (Literal(str(name)),):
            translator.changes[name] = NONE
            return Code(names.reference(names.variable(name)), nullable=True)
        case () if call.name == "clear":
            translator.changes |= {
                name: NONE for name in translator.vocabulary.variables if name != "timezone"
            }
        case _:
            raise SpelError("context.remove() needs the variable's name in quotes")
    return NONE


def change(translator: "Translator", call: Call, target: Code, arguments: list[Code]) -> Code | None:
    """A method that changes a list or a map in place, as a new value for the variable that holds it."""
    keys: list[Code] = []
    root = call.owner
    while root and not variable_of(root) and (keyed := key_of(root)):
        root = keyed[0]
        keys.insert(0, translator.value(keyed[1]))
    variable = root and variable_of(root)
    if call.name not in _CHANGES or not variable or target.kind == "text":
        return None
    if call.name == "clear":
        new, result = Code("{}" if target.kind == "map" else "[]"), NONE
    else:
        new = result = methods.method(call.name, [target, *arguments])
        if call.name == "remove" and arguments[0].kind == "text":
            result = item(target, arguments[0])
    if variable != translator.assigning:
        holders = [translator.variable(variable)]
        for key in keys[:-1]:
            holders.append(item(holders[-1], key))
        for holder, key in zip(holders[::-1], keys[::-1], strict=False):
            new = piped(holder, "put", key, new)
        translator.changes[variable] = new
    return result


def branch(translator: "Translator", tree: Tree, taken: Code) -> Code:
    """One side of a ternary, whose changes happen only if it is taken."""
    before, translator.changes = translator.changes, {}
    code = translator.value(tree)
    translator.changes = before | {
        name: choice(taken, new, before.get(name) or translator.variable(name))
        for name, new in translator.changes.items()
    }
    return code


def variable_of(tree: Tree) -> str | None:
    if isinstance(tree, Short) and tree.sign == "$" and tree.value is None:
        return tree.name
    match key_of(tree):
        case (Name("context"), Literal(str(name))):
            return name
    return None
