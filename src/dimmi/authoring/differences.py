"""One way in which a turn is not what a test or a log says, and how to show it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any


@dataclass(frozen=True, slots=True)
class Difference:
    what: str
    expected: Any
    actual: Any

    def lines(self) -> Iterator[str]:
        """As in a diff: "-" for what was expected and "+" for what came. Lists are compared item by item."""
        yield f"{self.what}:"
        old, new = _items(self.expected), _items(self.actual)
        for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            yield from (f"  {' ' if change == 'equal' else '-'} {item}" for item in old[old_start:old_end])
            if change != "equal":
                yield from (f"  + {item}" for item in new[new_start:new_end])


def _items(value: Any) -> list[str]:
    if isinstance(value, tuple):
        return [line for item in value for line in str(item).split("\n")] or ["(none)"]
    return [json.dumps(value, ensure_ascii=False, default=str)]
