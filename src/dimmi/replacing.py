"""Write results whole or not at all."""

import ctypes
import errno
import hashlib
import json
import os
import shutil
import signal
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dimmi.errors import DimmiError

MOVES = ".moves.json"
"""In a folder while files move in. Once it is there the change is decided, and whoever finds it can finish."""


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to make a file or folder at, which takes the target's place if the block succeeds.

    The caller decides whether what is at the target may be lost.
    """
    target = target if _is_stream(target) else target.resolve()
    with _beside(target) as new:
        yield new
        _fit(new, target)
        if target.is_dir():
            _swap(new, target)
        elif new != target:
            new.replace(target)


@contextmanager
def replacing_in(folder: Path, names: Iterable[str], gone: Sequence[str] = ()) -> Iterator[dict[str, Path]]:
    """A path to make each of a folder's files at. None takes its place until all are written; then all do, in order.

    The files that are `gone` are deleted just before that, and any others stay.
    """
    if not folder.exists():
        with replacing(folder) as new:
            paths = {name: new / name for name in names}
            for path in paths.values():
                path.parent.mkdir(parents=True, exist_ok=True)
            yield paths
            if folder.exists():
                raise DimmiError(f"{folder}: another program has just made this folder. Try again.")
        return
    finish_moves(folder)
    with ExitStack() as scratch:
        paths = {name: scratch.enter_context(_beside(folder / name)) for name in names}
        yield paths
        for name, path in paths.items():
            _fit(path, folder / name)
        endings = {name: path.parent.suffix for name, path in paths.items() if not _is_stream(path)}
        if before := {name: _digest(folder / name) for name in [*gone, *endings]}:
            moves = scratch.enter_context(_beside(folder / MOVES))
            moves.write_text(json.dumps([endings, gone, before]), encoding="ascii")
            with _uninterrupted(), locked(moves):
                moves.replace(folder / MOVES)
                _move(folder, {name: paths[name] for name in endings}, gone)
                (folder / MOVES).unlink(missing_ok=True)


def finish_moves(folder: Path) -> None:
    """Complete a `replacing_in` that was killed while its files moved, or wait for one that is under way."""
    if not (moves := folder / MOVES).is_file():
        return
    try:
        with locked(moves), suppress(FileNotFoundError):
            _move(folder, *_left_to_move(folder))
            with suppress(OSError):  # In a read-only folder, a list with nothing left to do does no harm.
                moves.unlink()
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RuntimeError) as error:
        remedy = "Delete this file, and run that command again."
        if getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS):
            remedy = "Run `dimmi check` on the folder, where you may write to it."
        raise DimmiError(
            f"{moves}: a command was stopped while it wrote here, and cannot be finished ({error}). {remedy}"
        ) from None


def _left_to_move(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """A stranger's bot may bring its own list. So it reaches only files in the folder whose content it knows."""
    endings, gone, before = json.loads((folder / MOVES).read_bytes())
    targets = {name: (folder / name).resolve() for name in [*gone, *endings]}
    news = {n: targets[n].with_name(f".{targets[n].name}{ending}") / "new" for n, ending in endings.items()}
    for path in [*targets.values(), *news.values()]:
        if folder.resolve() not in path.parents or path != path.resolve() or path.is_dir():
            raise ValueError(f"{path} is no file of this folder")
    come = {name for name, new in news.items() if not new.exists()}
    left = {n for n, path in targets.items() if not path.exists() or before[n] == _digest(path)} - come
    return {name: new for name, new in news.items() if name in left}, [name for name in gone if name in left]


def _move(folder: Path, news: Mapping[str, Path], gone: Sequence[str]) -> None:
    for name in gone:
        # A link stays if a new file comes to where it leads.
        path = (folder / name).resolve() if name in news else folder / name
        if path.is_file() and path.parent.resolve().is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
    for name, new in news.items():
        with suppress(FileNotFoundError):  # A reader may have done it.
            new.replace((folder / name).resolve())
        with suppress(OSError):
            new.parent.rmdir()


def _digest(path: Path) -> str:
    """Tells an edit where a time of change would not: copying a folder, or a backup over a file, upsets those."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which must stay what it is."""
    return path.is_char_device() or path.is_fifo()


@contextmanager
def _beside(target: Path) -> Iterator[Path]:
    """A hidden path that a rename can take to the target."""
    if _is_stream(target):
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
        yield Path(scratch, "new")


def _fit(new: Path, target: Path) -> None:
    if new != target and target.exists():
        if target.is_dir() != new.is_dir():
            raise DimmiError(f"{target}: a {'folder' if target.is_dir() else 'file'} is in the way.")
        shutil.copymode(target, new)


def _exchanged(one: Path, other: Path) -> bool:
    """Only Linux can exchange two folders at one stroke."""
    here, exchange = -100, 2  # AT_FDCWD and RENAME_EXCHANGE
    with suppress(AttributeError, OSError, TypeError):
        return not ctypes.CDLL(None).renameat2(here, bytes(one), here, bytes(other), exchange)
    return False


def _swap(new: Path, target: Path) -> None:
    """A folder cannot be renamed over another."""
    if _exchanged(new, target):
        return
    with _uninterrupted():
        old = target.rename(new.with_name("old"))
        try:
            new.rename(target)
        except OSError:
            with suppress(OSError):  # Unless another process has put its own there.
                old.rename(target)
            raise


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and `kill` take effect after the block."""
    caught: list[int] = []
    try:
        with ExitStack() as handlers:
            with suppress(ValueError):  # Only the main thread is ever interrupted.
                for number in filter(
                    lambda n: signal.getsignal(n) is not None, (signal.SIGINT, signal.SIGTERM)
                ):
                    usual = signal.signal(number, lambda number, _: caught.append(number))
                    handlers.callback(signal.signal, number, usual)
            yield
    finally:
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def locked(path: str | Path, wait: bool = True) -> Iterator[bool]:
    """Keep other processes from locking this file or folder, where the system can. Gives whether it did."""
    with ExitStack() as stack:
        held = False
        with suppress(ImportError, OSError):
            import fcntl

            stack.callback(os.close, handle := os.open(path, os.O_RDONLY))
            fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            stack.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # A child may have inherited the handle.
            held = True
        yield held
