"""Read YAML with every scalar as text and every value's line remembered.

The schema does the typing, so `no` and `00184` stay as they were written.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from dimmi.errors import DimmiError
from dimmi.files import read_text

MAX_CHARACTERS = 30_000_000
MAX_VALUES = 2_000_000
"""Each use of an alias counts in full, and a long text once for every 100 characters."""
MAX_NESTING = 200

_QUOTE = "Put the whole text in quotes."
_PASTED_SPACE = re.compile(r" *(?:- )?(?:\w+:|-)?[\xa0\u200b\ufeff]")
_OWN_LINE = re.compile(r"\s*(- |[a-z_]+:[^\s/])")
_SURROGATES = re.compile(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
"""How JSON writers spell an emoji. libyaml refuses it."""
_REMEDIES = (
    (re.compile(r"^ *\t"), "Indent with spaces, not tabs."),
    (re.compile(r'"[A-Za-z]:\\|".*\\[dswDSW.]'), "Put a path or a pattern in single quotes."),
    (re.compile(r"^(<{7}|={7}|>{7})"), "Finish the merge that left this line."),
    (re.compile(r"^\s*```"), "Delete this line, which belongs to Markdown."),
    (
        re.compile(r"^\s*- \[.*\]\("),
        "Write the examples as a block: `intent_name: |`, then one on each line.",
    ),
    (re.compile(r"[:-] +(\{[{%]|[*%@`!\[])"), f"YAML gives that first character a meaning. {_QUOTE}"),
    (
        re.compile(r""": +["'].*["'] *[^\s#]"""),
        "Text that starts with a quote must end with it. Use the other quotes around it all.",
    ),
    (re.compile(r": .*:( |$)"), f'YAML reads ": " inside a text as a new key. {_QUOTE}'),
)


class Unquoted(str):
    """A scalar without quotes, which may stand for a number or a truth value."""


class Cut(Unquoted):
    """An unquoted scalar followed by a `#` that looks like part of the sentence."""


class Folded(Unquoted):
    """A scalar whose several lines YAML has joined into one."""


class Joined(Folded):
    """The same, where a later line looks like an item or a key that was indented too far."""


class Block(str):
    """A `|` scalar, whose lines are the file's lines."""


class Map(dict[str, Any]):
    def __init__(self) -> None:
        self.places: dict[str, tuple[Path, int]] = {}


class List(list[Any]):
    def __init__(self) -> None:
        self.places: dict[int, tuple[Path, int]] = {}


def place_of(tree: Map, path: Sequence[str | int]) -> str | None:
    """`file:line` of the deepest part of the path that the tree has. A number after a block is its line."""
    value: Any = tree
    place = None
    for step in path:
        if isinstance(value, Map | List) and step in value.places:
            place, value = value.places[step], value[step]  # type: ignore[index]
        elif place and isinstance(value, Block) and isinstance(step, int):
            place, value = (place[0], place[1] + 1 + step), None
    return place and f"{place[0]}:{place[1]}"


def read_yaml(path: Path) -> Map:
    documents = read_documents(path)
    if len(documents) > 1:
        raise DimmiError(f'{path}: a line "---" starts a second document. Delete that line.')
    if documents and not isinstance(documents[0], Map):
        raise DimmiError(
            f"{path}:1: expected keys such as `intents:` and `dialog:` at the start of their lines, "
            "with a space after each colon."
        )
    return documents[0] if documents else Map()


def read_documents(path: Path) -> list[Any]:
    text = _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), read_text(path, MAX_CHARACTERS))
    reader = _Reader(path, text)
    try:
        return [tree for tree in reader.documents() if tree is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        opened = error.context_mark.line if error.context_mark else line
        if "simple key" in str(error.context) or "quoted" in str(error.context):
            line = opened
        raise reader.error(line, f"{error.problem}. {reader.remedy(line)}") from None
    except yaml.reader.ReaderError as error:
        line = reader.text.encode()[: error.position].count(b"\n")
        raise reader.error(line, "a control character. Delete it.") from None


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.lines = re.split("[\n\x85\u2028\u2029]", text)
        self.events: Iterator[Any] = yaml.parse(text, yaml.CSafeLoader)
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        """Each with its number of values and of levels."""
        self.values = self.deepest = 0

    def error(self, line: int, what: str) -> DimmiError:
        return DimmiError(f"{self.path}:{line + 1}: {what}")

    def remedy(self, line: int) -> str:
        text = self.lines[min(line, len(self.lines) - 1)][:2000]
        for number, above in enumerate(self.lines[: line + 1], 1):
            if _PASTED_SPACE.match(above):
                return f"Line {number} has a no-break space or an invisible sign, as pasted text may. Type it anew."
        return next(
            (fix for sign, fix in _REMEDIES if sign.search(text)), "Check the indentation and the quotes."
        )

    def documents(self) -> Iterator[Any]:
        return (self.value(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent))

    def value(self, event: Any, depth: int) -> Any:
        line, before, beside = event.start_mark.line, self.values, self.deepest
        self.deepest = depth + (
            self.anchors.get(event.anchor, (0, 0, 0))[2] * isinstance(event, yaml.AliasEvent)
        )
        if self.deepest > MAX_NESTING:
            raise self.error(
                line, f"nested more than {MAX_NESTING} deep. Use `jump` to go on at the top level."
            )
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(line, f'"*{event.anchor}" refers to no anchor. If it is text: {_QUOTE}')
            value, size, _ = self.anchors[event.anchor]
        elif event.tag:
            raise self.error(line, f'YAML reads a leading "!" as a tag. {_QUOTE}')
        elif isinstance(event, yaml.ScalarEvent):
            value, size = self.scalar(event), 1 + len(event.value) // 100
        else:
            value, size = self.collection(event, depth + 1), 1
        self.values += size
        if self.values > MAX_VALUES:
            raise self.error(line, f"more than {MAX_VALUES:,} values, with aliases written out.")
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before, self.deepest - depth
        self.deepest = max(self.deepest, beside)
        return value

    def scalar(self, event: Any) -> str | None:
        start, end = event.start_mark, event.end_mark
        if event.style == ">":
            return Folded(event.value)
        if event.style:
            return Block(event.value) if event.style == "|" else str(event.value)
        rest = "".join(line[end.column : end.column + 200] for line in self.lines[end.line : end.line + 1])
        if re.match(r" #|\s+#[^\s#]" if event.value else r"\s*#[^\s#]", rest):
            return Cut(event.value)
        if not event.value or start.line == end.line:
            return Unquoted(event.value) or None
        joined = any(map(_OWN_LINE.match, self.lines[start.line + 1 : end.line + 1]))
        return (Joined if joined else Folded)(event.value)

    def collection(self, start: Any, depth: int) -> Map | List:
        made = List() if isinstance(start, yaml.SequenceStartEvent) else Map()
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            line, item = event.start_mark.line, self.value(event, depth)
            if isinstance(made, List):
                made.places[len(made)] = self.path, line + 1
                made.append(item)
            elif not isinstance(item, str):
                raise self.error(line, f"a key must be text. {self.remedy(line)}")
            elif isinstance(item, Unquoted) and item[:1] in ("\xa0", "\u200b", "\ufeff"):
                raise self.error(line, self.remedy(line))
            elif item in made:
                raise self.error(
                    line, f'"{item}" is given twice, first on line {made.places[item][1]}. Keep one.'
                )
            else:
                made.places[item] = self.path, line + 1
                made[str(item)] = self.value(next(self.events), depth)
        return made
