"""A conversation in the terminal."""

import json
import sys
import uuid
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path

from dimmi.dialogue.state import Message
from dimmi.errors import DimmiError
from dimmi.nlu.data import MAX_TEXT
from dimmi.runtime.runtime import Runtime


def talk(folder: Path, database: str, as_json: bool) -> None:
    conversation, out = uuid.uuid4().hex, sys.stdout
    lines = _typed() if sys.stdin.isatty() and not as_json else (line.rstrip("\r\n") for line in sys.stdin)
    # What an action prints is not the bot's answer.
    with redirect_stdout(sys.stderr):
        runtime = Runtime([folder], database)
    with runtime:
        [name] = runtime.bots
        for text in lines:
            if len(text) > MAX_TEXT:
                raise DimmiError(f"A message may have at most {MAX_TEXT:,} characters.")
            with redirect_stdout(sys.stderr):
                answer = runtime.send(name, Message(conversation=conversation, text=text), channel="terminal")
            if as_json:
                print(json.dumps(answer.to_json(), ensure_ascii=False), file=out, flush=True)
            else:
                print(*(f"{name}> {reply}" for reply in answer.turn.replies), sep="\n", file=out, flush=True)


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives input() editing and history)
    print("Type a message, or a [button]'s label. Ctrl-D ends the chat.", file=sys.stderr)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("you> ")
    print()
