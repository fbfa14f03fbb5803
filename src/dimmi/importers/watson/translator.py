"""Translate one node's SpEL into dimmi's expression language."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from dimmi.importers import names
from dimmi.importers.watson import message, methods
from dimmi.importers.watson.code import (
    FALSE,
    NONE,
    TRUE,
    Code,
    Kind,
    Tightness,
    all_of,
    any_of,
    called,
    choice,
    constant,
    infix,
    item,
    listed,
    mapped,
    negated,
    piped,
)
from dimmi.importers.watson.message import (
    CONFIDENCE,
    INTENT,
    RANKING,
    Mentioned,
    entity_of,
    is_top_intent,
    key_of,
)
from dimmi.importers.watson.spel import (
    Call,
    Class,
    Item,
    Literal,
    Name,
    Operation,
    Short,
    SpelError,
    Tree,
    parse,
)
from dimmi.importers.watson.vocabulary import Vocabulary

_TEXT = Code("text", "text")
_FIRST = Code("message.first", "bool")
_NAMES = {
    "anything_else": TRUE,
    "conversation_start": _FIRST,
    "welcome": all_of([_FIRST, negated(_TEXT)]),
    "irrelevant": all_of([_TEXT, negated(INTENT)]),
    "input_text": _TEXT,
    "input": mapped([(constant("text"), _TEXT)]),
    "intent": INTENT,
    "intents": RANKING,
    "entities": Code("message.entities", "mentions"),
    "context": Code("variables", "map"),
    "all_slots_filled": Code("form.complete", "bool"),
    "has_skipped_slots": Code("form.skipped", "bool"),
    "returning_from_digression": Code("message.returning", "bool"),
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_CHANGES = ("append", "add", "addAll", "remove", "removeValue", "set", "put", "addProperty", "clear")


@dataclass
class Translator:
    vocabulary: Vocabulary
    slot: str | None = None
    """The variable of the slot that the node belongs to."""
    result: str | None = None
    """The variable that takes the answer of the node's webhook."""
    assigning: str | None = None
    """The variable that the expression's value goes to."""
    wording: Callable[[str], str] = str
    """What becomes of a quoted text, which in a reply may hold HTML."""
    changes: dict[str, Code] = field(default_factory=dict)
    """The new values of variables that methods change in place."""
    forgets: bool = False
    reads: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)
    unknown: set[str] = field(default_factory=set)
    """Bare words that mean nothing to Watson either."""

    def test(self, tree: Tree, known: Sequence[str] = ()) -> Code:
        """An expression of which only the truth counts. `known` are those that are set by then."""
        match tree:
            case Operation("&&", operands):
                parts: list[Code] = []
                for operand in operands:
                    tested = [part.text.removesuffix(" != none") for part in parts]
                    parts.append(self.test(operand, [*known, *tested]))
                return all_of(parts)
            case Operation("||", operands):
                return any_of([self.test(operand, known) for operand in operands])
            case Operation("!", (Short("#", name),)):
                return infix("!=", [INTENT, constant(name)])
            case Operation("!", (operand,)):
                return negated(self.test(operand, known))
            case Operation(sign, (left, right)) if sign in _COMPARISONS:
                return self._comparison(sign, left, right, known)
            case Literal(value):
                return TRUE if value and value != "false" else FALSE
            case Name(name) if name not in _NAMES and name != "slot_in_focus":
                self.unknown.add(name)
                return FALSE
            case Item(Name("output"), Literal("webhook_error")) if self.result:
                return negated(self.variable(self.result))
            case Item(Item(Name("output"), Literal("webhook_error")), Literal(str(name))):
                return negated(self.variable(name))
        return entity.first if (entity := self._entity(tree)) else self.value(tree)

    def value(self, tree: Tree) -> Code:
        code = self._raw(tree)
        if code.kind == "mention":
            return item(code, "value")
        return piped(code, "pluck", constant("value"), kind="list") if code.kind == "mentions" else code

    def variable(self, name: str) -> Code:
        self.reads.add(name)
        kind = self.vocabulary.variables.get(name, "any")
        return Code(names.reference(names.variable(name)), kind, nullable=True)

    def _raw(self, tree: Tree) -> Code:
        if entity := self._entity(tree):
            return entity.value
        if is_top_intent(tree):
            return INTENT
        if keyed := key_of(tree):
            return self._item(*keyed)
        match tree:
            case Literal(value):
                return constant(self.wording(value) if isinstance(value, str) else value)
            case Short():
                return self._short(tree)
            case Name("slot_in_focus") if self.slot:
                return infix("==", [Code("form.asking"), constant(names.variable(self.slot))])
            case Name(name) if name in _NAMES:
                return _NAMES[name]
            case Call():
                return self._call(tree)
            case Operation(sign, operands):
                return self._operation(sign, operands)
        raise SpelError(f'"{getattr(tree, "name", "")}" has no equivalent')

    def _entity(self, tree: Tree | None) -> Mentioned | None:
        if not (name := entity_of(tree)):
            return None
        self.entities.add(name)
        return Mentioned(self.vocabulary.entity(name), self.vocabulary.patterns.get(name, {}))

    def _short(self, tree: Short) -> Code:
        if tree.sign == "#":
            return infix("==", [INTENT, constant(tree.name)])
        if entity := self._entity(replace(tree, value=None)):
            return entity.includes(constant(tree.value))
        variable = self.variable(tree.name)
        if tree.value is None:
            return variable
        return infix(
            "==", [variable, Code(tree.value) if tree.value in ("true", "false") else constant(tree.value)]
        )

    def _item(self, owner: Tree, key: Tree) -> Code:
        name = key.value if isinstance(key, Literal) and isinstance(key.value, str) else None
        if entity := self._entity(owner):
            if name is not None:
                return entity.part(name)
            return item(entity.mentions, self.value(key), "mention")
        if is_top_intent(owner) and name in ("intent", "confidence"):
            return INTENT if name == "intent" else CONFIDENCE
        match owner, name:
            case Name("context"), str():
                return self.variable(name)
            case Name("input"), "text" | "original_text":
                return _TEXT
            case Name("input"), _:
                raise SpelError(f'"input.{name}" has no equivalent')
            case Name("event"), "current_value" if self.slot:
                return self.variable(self.slot)
            case Name("event"), "previous_value":
                return Code("form.previous", nullable=True)
            case Class(kind), _ if f"{kind}.{name}" in methods.CONSTANTS:
                return constant(methods.CONSTANTS[f"{kind}.{name}"])
            case _, "dialog_turn_counter" | "dialog_request_counter" if _variable_of(owner) == "system":
                return Code("message.turn", "int")
        holder = self._raw(owner)
        if holder.kind == "mention" and name is not None:
            return message.mention_property(holder, name)
        if name in ("length", "size") and holder.kind in ("list", "mentions"):
            return piped(holder, "length", kind="int")
        return item(holder, name or self.value(key), "mention" if holder.kind == "mentions" else "any")

    def _call(self, call: Call) -> Code:
        owner, name = call.owner, call.name
        match call:
            case Call(None, "clearDialogStack", ()):
                self.forgets = True
                return NONE
            case Call(items, "filter", (Literal(str(each)), Literal(str(test)))) if items:
                return self._selection(self._raw(items), parse(test), each)
        arguments = [self.value(argument) for argument in call.arguments]
        match owner:
            case None:
                return methods.static(name, arguments)
            case Class(kind) | Call(Class("Random" as kind), "new"):
                return methods.static(f"{kind}.{name}", arguments)
            case Name("intents") if name == "containsIntent" and len(arguments) in (2, 3):
                return infix(">=", [called("score", *arguments[::2]), arguments[1]])
            case Name("intents") if name in ("indexOf", "contains"):
                return methods.method(name, [piped(RANKING, "pluck", constant("intent")), *arguments])
            case Name("context") if name in ("remove", "clear"):
                return self._removal(call)
        if (entity := self._entity(owner)) and (name == "size" or not isinstance(owner, Short)):
            if name == "contains" and len(arguments) == 1:
                return entity.includes(arguments[0])
            if name == "size":
                return piped(entity.mentions, "length", kind="int")
        target = self._raw(owner) if name == "size" else self.value(owner)
        return self._change(call, target, arguments) or methods.method(name, [target, *arguments])

    def _removal(self, call: Call) -> Code:
        match call.arguments:
            case (Literal(str(name)),):
                self.changes[name] = NONE
            case () if call.name == "clear":
                self.changes |= {name: NONE for name in self.vocabulary.variables if name != "timezone"}
            case _:
                raise SpelError("context.remove() needs the variable's name in quotes")
        return NONE

    def _change(self, call: Call, target: Code, arguments: list[Code]) -> Code | None:
        """A method that changes a list or a map in place, as a new value for the variable that holds it."""
        keys: list[Code] = []
        root = call.owner
        while root and not _variable_of(root) and (keyed := key_of(root)):
            root = keyed[0]
            keys.insert(0, self.value(keyed[1]))
        variable = root and _variable_of(root)
        if call.name not in _CHANGES or not variable or target.kind == "text":
            return None
        if call.name == "clear":
            new, result = Code("{}" if target.kind == "map" else "[]"), NONE
        else:
            new = result = methods.method(call.name, [target, *arguments])
            if call.name == "remove" and arguments[0].kind == "text":
                result = item(target, arguments[0])
        if variable != self.assigning:
            holders = [self.variable(variable)]
            for key in keys[:-1]:
                holders.append(item(holders[-1], key))
            for holder, key in zip(holders[::-1], keys[::-1], strict=False):
                new = piped(holder, "put", key, new)
            self.changes[variable] = new
        return result

    def _operation(self, sign: str, operands: tuple[Tree, ...]) -> Code:
        if sign in ("&&", "||", "!", *_COMPARISONS):
            return methods.boolean(self.test(Operation(sign, operands)))
        match sign, operands:
            case "?", (test, then, otherwise):
                asked = self.test(test)
                return choice(asked, self._branch(then, asked), self._branch(otherwise, negated(asked)))
            case "?:", (Item(Name("output")), otherwise):
                return self.value(otherwise)  # The manual's way to write "a fresh value".
            case "![", (items, each):
                holder, path = self._raw(items), _path(each, None)
                if path is None:
                    raise SpelError("a projection has an equivalent only for a property")
                return piped(holder, "pluck", constant(_own_path(holder, path)), kind="list")
            case "?[" | "^[" | "$[", (items, test):
                chosen = self._selection(self._raw(items), test, None)
                one: Kind = "mention" if chosen.kind == "mentions" else "any"
                return (
                    chosen if sign == "?[" else piped(chosen, "first" if sign == "^[" else "last", kind=one)
                )
            case "instanceof", (value, Class("String" | "Integer" | "Long" | "Double" | "Number" as kind)):
                name = "string" if kind == "String" else "number"
                return Code(
                    f"{self.value(value).within(Tightness.FILTER)} is {name}", "bool", Tightness.CHOICE
                )
            case "between", (value, Operation("{}", (low, high))):
                return self.test(
                    Operation("&&", (Operation(">=", (value, low)), Operation("<=", (value, high))))
                )
        parts = [self.value(operand) for operand in operands]
        match sign, parts:
            case "{}", _:
                return listed(parts)
            case "{:}", _:
                return mapped(list(zip(parts[::2], parts[1::2], strict=True)))
            case "?:", [first, otherwise]:
                return choice(infix("in", [first, Code('[none, ""]')]), otherwise, first)
            case "-", [only] if isinstance(operands[0], Literal):
                return Code(f"-{only.text}", only.kind, Tightness.FILTER)
            case "-", [only]:
                return methods.arithmetic("-", constant(0), only)
            case "matches", _:
                return methods.method(sign, parts)
            case "+" | "-" | "*" | "/" | "%" | "^", [left, right]:
                return methods.arithmetic(sign, left, right)
        raise SpelError(f'"{sign}" has no equivalent with these operands')

    def _branch(self, tree: Tree, taken: Code) -> Code:
        """One side of a ternary, whose changes happen only if it is taken."""
        before, self.changes = self.changes, {}
        code = self.value(tree)
        self.changes = before | {
            name: choice(taken, new, before.get(name) or self.variable(name))
            for name, new in self.changes.items()
        }
        return code

    def _comparison(self, sign: str, left: Tree, right: Tree, known: Sequence[str]) -> Code:
        if left == Call(Name("intents"), "size") and right == Literal(0) and sign in ("==", "!=", ">"):
            return negated(INTENT) if sign == "==" else INTENT
        sides = [self.value(left), self.value(right)]
        if sign in ("==", "!="):
            for place, (side, other) in enumerate(((left, sides[1]), (right, sides[0]))):
                if other == Mentioned("time", {}).first and isinstance(side, Literal) and side.value:
                    # Watson's times have seconds, and dimmi's have none.
                    same = piped(other, "same_moment", sides[place], kind="bool")
                    return same if sign == "==" else negated(same)
            return infix(sign, sides)
        compared = methods.ordering(sign, sides[0], sides[1], known)
        # With no intent Watson has no confidence to compare, and the condition fails.
        unsure = sides[sign[0] == ">"] == CONFIDENCE and not any(text.startswith("intent") for text in known)
        return all_of([INTENT, compared]) if unsure else compared

    def _selection(self, items: Code, test: Tree, each: str | None) -> Code:
        for part in _conjuncts(test):
            match part:
                case Operation(sign, (left, right)) if (
                    sign in _COMPARISONS and (path := _path(left, each)) is not None
                ):
                    given = [constant(_own_path(items, path)), constant(sign), self.value(right)]
                case _ if (path := _path(part, each)) is not None:
                    given = [constant(path)]
                case _:
                    raise SpelError(
                        "a selection has an equivalent only for comparisons of a property, joined by &&"
                    )
            items = piped(items, "where", *given, kind="mentions" if items.kind == "mentions" else "list")
        return replace(items, nullable=False)


def _variable_of(tree: Tree) -> str | None:
    if isinstance(tree, Short) and tree.sign == "$" and tree.value is None:
        return tree.name
    match key_of(tree):
        case (Name("context"), Literal(str(name))):
            return name
    return None


def _conjuncts(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, Operation) and tree.sign == "&&":
        for operand in tree.operands:
            yield from _conjuncts(operand)
    else:
        yield tree


def _path(tree: Tree, each: str | None) -> str | None:
    """The dotted keys that lead from a list's item, which is called `each` or else is implied."""
    if isinstance(tree, Name):
        return "" if tree.name in (each, "#this") else None if each else tree.name
    match key_of(tree):
        case (owner, Literal(str(key))) if (above := _path(owner, each)) is not None:
            return f"{above}.{key}".lstrip(".")
    return None


def _own_path(items: Code, path: str) -> str:
    return "text" if items.kind == "mentions" and path == "literal" else path
