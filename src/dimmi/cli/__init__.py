"""The `dimmi` program. Commands import what they need when they run, so that `--help` is instant."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
from typing import Annotated

import typer

from dimmi import __version__
from dimmi.cli import analytics, authoring, bots, evaluation, importing, nlu, simulate, studio, vectors
from dimmi.errors import DimmiError

app = typer.Typer(
    help="Build, run and improve task chatbots on a CPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dimmi {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


for group in (bots, studio, importing, authoring, nlu, evaluation, analytics, simulate, vectors):
    app.add_typer(group.app)


def _stop_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that comes during a finaliser, and with it the signal that raised it."""
    if lost.exc_type in (KeyboardInterrupt, SystemExit):
        number = signal.SIGINT if lost.exc_type is KeyboardInterrupt else signal.SIGTERM
        threading.Timer(0.05, os.kill, (os.getpid(), number)).start()
    else:
        sys.__unraisablehook__(lost)


def _leave(status: list[int]) -> None:
    """Skip most of Python's own ending, unless a bot's actions may have left something to finalise."""
    if not any(name.startswith("dimmi_actions_") for name in list(sys.modules)):
        gc.freeze()  # Or Python would search every object for garbage, only to exit.
    # Python ends a daemon thread by unwinding it. Inside ONNX Runtime, that aborts the process.
    if threading.active_count() > 1:
        try:
            print(end="", flush=True)
        except OSError as error:
            status[0] = status[0] or 2
            print(error, file=sys.stderr)
        finally:
            os._exit(status[0])


def main() -> None:
    atexit.register(_leave, status := [1])  # The first to be registered is the last to run.
    try:
        _run()
    except SystemExit as end:
        status[0] = end.code if isinstance(end.code, int) else int(bool(end.code))
        raise


def _run() -> None:
    # Idle BLAS threads spin, which costs more CPU time than training a small bot.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, which the default threshold would search again and again.
    gc.set_threshold(50_000)
    # Pipes carry UTF-8 whatever the locale says, so that JSON is JSON everywhere.
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors="replace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dimmi").setLevel(logging.INFO)
    # Stopped by `kill` as by Ctrl-C: databases are closed, and half-written files removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = _stop_again
    try:
        app(prog_name="dimmi")
    except (DimmiError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("The memory ran out. Split the input, or give dimmi more.", file=sys.stderr)
        sys.exit(2)
