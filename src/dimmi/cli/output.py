"""Print users' text so that it stays text: on its own line, and never a command to the terminal."""

import json
import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    """The text with each control character but tab and newline spelt out, as JSON would."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def json_line(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
