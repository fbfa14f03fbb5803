"""A conversation in the terminal."""

import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path

from dimmi.cli.output import json_line, printable
from dimmi.dialogue.state import Message
from dimmi.errors import DimmiError
from dimmi.runtime.runtime import Runtime
from dimmi.store import schedule
from dimmi.turn import MAX_TEXT, Reply
from dimmi.unicode import encodable

USER = "terminal"
"""The same in every chat, so that a database keeps their memory."""
_TOO_LONG = f"A message may have at most {MAX_TEXT:,} characters."


def talk(folder: Path, database: str, as_json: bool) -> None:
    conversation, out, typing = uuid.uuid4().hex, sys.stdout, sys.stdin.isatty() and not as_json

    def show(replies: Iterable[Reply]) -> None:
        for reply in replies:
            print(printable(f"{name}> {reply}"), file=out, flush=True)

    # In a pipe, what an action prints must not pass for the bot's answer.
    with (
        redirect_stdout(out if typing else sys.stderr),
        Runtime([folder], database) as runtime,
        ExitStack() as stack,
    ):
        [name] = runtime.folders
        shown = runtime.welcome(name, conversation) if typing else ()
        if typing:
            print("Type a message, or a [button]'s label. Ctrl-D ends the chat.", file=sys.stderr)
        show(shown)
        if typing:
            stack.enter_context(_speaking_up(runtime, conversation, show))
        for text in _typed() if typing else _piped():
            answer = runtime.send(
                name, Message(conversation=conversation, text=text, user=USER), channel="terminal"
            )
            if as_json:
                print(json_line(answer.to_json()), file=out, flush=True)
            else:
                show(answer.turn.replies[len(shown) if answer.turn.number == 1 else 0 :])


@contextmanager
def _speaking_up(
    runtime: Runtime, conversation: str, show: Callable[[Iterable[Reply]], None]
) -> Iterator[None]:
    """Show this conversation's scheduled messages when their time comes."""

    def watch() -> None:
        while not ended.wait(0.5):
            for due in schedule.claim(runtime.store.engine, runtime.folders, time.time(), only=conversation):
                if turn := runtime.send_scheduled(due):
                    print()
                    show(turn.replies)
                    print("you> ", end="", flush=True)

    ended, thread = threading.Event(), threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _piped() -> Iterator[str]:
    for number, line in enumerate(iter(lambda: sys.stdin.readline(MAX_TEXT + 2), ""), 1):
        if len(text := line.rstrip("\r\n")) > MAX_TEXT:
            raise DimmiError(f"standard input:{number}: {_TOO_LONG}")
        yield text


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives input() editing and history)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if len(text := encodable(input("you> "))) > MAX_TEXT:
                print(_TOO_LONG, file=sys.stderr)
            elif text.strip():
                yield text
    print()
