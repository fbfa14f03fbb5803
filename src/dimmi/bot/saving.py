"""Write a bot as YAML that a person would have written, and that reads back the same.

PyYAML's emitter cannot place comments, and takes seconds over a large bot.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from yaml.resolver import Resolver

from dimmi.bot.fields import is_literal

COMMENT = "\0comment"
"""The key of a mapping's comments, which are written above it."""
WIDTH = 110

_UNPRINTABLE = r"\x00-\x1f\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_ESCAPED = re.compile(f"[{_UNPRINTABLE}]")
_NEEDS_QUOTES = re.compile(rf"""^[-?:,\[\]{{}}#&*!|>'"%@`\s]|^\.\.\.|[:\s]$|:\s|\s#|[{_UNPRINTABLE}]""")
_NEEDS_QUOTES_IN_FLOW = re.compile(r"[,\[\]{}?:]")
_NOT_IN_BLOCK = re.compile(rf"^\s|[ \n]\n\Z| \Z|(?![\n\xa0])[{_UNPRINTABLE}]")
_MAX_SIMPLE_KEY = 250


class Lines(list[str]):
    """Texts that are written as a block, one a line, where a key takes that form."""


def dump_yaml(tree: Any) -> str:
    """Plain data as YAML. A text is quoted unless every YAML reader would take it for that text."""
    lines = _mapping(tree, "", False, True) if isinstance(tree, Mapping) else _sequence(tree, "", False)
    return "\n".join([*_comments(tree, ""), *lines]).strip("\n") + "\n"


def _comments(value: Any, indent: str) -> Iterator[str]:
    for comment in value.get(COMMENT, ()) if isinstance(value, Mapping) else ():
        width = max(60, WIDTH - len(indent))
        lines = textwrap.wrap(
            _ESCAPED.sub(" ", comment), width, subsequent_indent="  ", break_on_hyphens=False
        )
        yield from (f"{indent}# {line}" for line in lines)


class Noted:
    """A value with a comment above its key."""

    def __init__(self, value: Any, comment: str) -> None:
        self.value, self.comment = value, comment


def _mapping(tree: Mapping[Any, Any], indent: str, typed: bool, part: bool) -> Iterator[str]:
    """`typed` is whether null has a name here. `part` is whether the keys are the format's, not an author's."""
    spaced = False
    for key, value in tree.items():
        if key == COMMENT:
            continue
        above = list(_comments(value, indent))
        if isinstance(value, Noted):
            above, value = list(_comments({COMMENT: [value.comment]}, indent)), value.value
        name = _text(str(key))
        if len(name) > _MAX_SIMPLE_KEY:
            above, name = [*above, f"{indent}? {name}"], ""
        lines = [
            *above,
            *_entry(f"{indent}{name}:", value, indent, typed or (part and key in ("set", "variables"))),
        ]
        if not indent and (spaced or len(lines) > 1):
            yield ""
        spaced = len(lines) > 1
        yield from lines


def _sequence(items: Any, indent: str, typed: bool) -> Iterator[str]:
    for number, item in enumerate(items):
        if isinstance(item, Mapping) and item.keys() - {COMMENT}:
            first, *rest = _mapping(item, f"{indent}  ", typed, True)
            if rest and number and len(indent) <= 2:
                yield ""
            yield from _comments(item, indent)
            yield from (f"{indent}-", first) if first.lstrip()[0] == "#" else (f"{indent}- {first.lstrip()}",)
            yield from rest
        else:
            yield from _comments(item, indent)
            yield from _entry(f"{indent}-", item, indent, typed)


def _entry(head: str, value: Any, indent: str, typed: bool) -> Iterator[str]:
    inner = f"{indent}  "
    if isinstance(value, Lines) and value and not _NOT_IN_BLOCK.search(block := "\n".join([*value, ""])):
        value = block if block.count("\n") == len(value) else value
    if isinstance(value, str) and "\n" in value and not _NOT_IN_BLOCK.search(value):
        yield f"{head} |" if value[-1] == "\n" else f"{head} |-"
        yield from (line and inner + line for line in value.removesuffix("\n").split("\n"))
    elif isinstance(value, Mapping):
        yield head if value.keys() - {COMMENT} else f"{head} {{}}"
        yield from _mapping(value, inner, typed, False)
    elif not isinstance(value, list | tuple):
        yield head if value is None and not typed else f"{head} {_scalar(value)}"
    elif (flow := _flow(value)) and (not value or len(head) + len(flow) < WIDTH):
        yield f"{head} {flow}"
    else:
        yield head
        yield from _sequence(value, inner, typed)


def _flow(items: list[Any] | tuple[Any, ...]) -> str | None:
    """A few short values on one line."""
    if len(items) > WIDTH // 3 or not all(
        isinstance(item, int | float) or (isinstance(item, str) and len(item) <= 40) for item in items
    ):
        return None
    return f"[{', '.join(_text(item, True) if isinstance(item, str) else _scalar(item) for item in items)}]"


def _scalar(value: Any) -> str:
    return json.dumps(value) if value is None or isinstance(value, int | float) else _text(str(value))


def _text(text: str, in_flow: bool = False) -> str:
    if (
        text
        and not (_NEEDS_QUOTES.search(text) or is_literal(text))
        and not (in_flow and _NEEDS_QUOTES_IN_FLOW.search(text))
        and not any(form.match(text) for _, form in Resolver.yaml_implicit_resolvers.get(text[0], ()))
    ):
        return text
    if ('"' in text or "\\" in text) and not _ESCAPED.search(text):
        return "'" + text.replace("'", "''") + "'"
    # Half a surrogate pair, which a cut emoji leaves in JSON, is no character and has no spelling.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _ESCAPED.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(whole, ensure_ascii=False))
