"""Put an import's files in a folder, without losing anything that a person put there."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from dimmi.bot.bot import Bot
from dimmi.bot.loading import try_out
from dimmi.errors import DimmiError
from dimmi.replacing import finish_moves, replacing_in

RECORD = ".imported.json"
"""The digest of each file as the last import wrote it, which tells an edited file from an untouched one."""


def write_bot(files: Mapping[str, str], folder: Path) -> Bot:
    """Nothing is written unless the files are a valid bot and overwrite no one's work."""
    if folder.exists() and not folder.is_dir():
        raise DimmiError(f"{folder}: this is a file. Name a folder for the bot.")
    contents = {name: text.encode(errors="replace") for name, text in files.items()}
    if outside := next((name for name in contents if not _inside(folder, name)), None):
        raise DimmiError(f"{folder / outside}: this is outside the bot's folder. Import to a new folder.")
    digests = {name: _digest(content) for name, content in contents.items()}
    finish_moves(folder)
    changed, gone = _changes(folder, digests)
    contents[RECORD] = json.dumps(digests, indent=1).encode()
    bot = valid_bot(files, folder)
    with replacing_in(folder, [*changed, RECORD], gone) as new:
        for name, path in new.items():
            path.write_bytes(contents[name])
    return bot


def valid_bot(files: Mapping[str, str], folder: Path) -> Bot:
    """The files are not kept, so each mistake is followed by the line that it is about."""
    try:
        return try_out({name: text.encode(errors="replace") for name, text in files.items()}, folder)[0]
    except DimmiError as error:
        lines = ["The export does not make a valid bot, so nothing was written. Mend this in the original:"]
        for mistake in str(error).splitlines():
            lines.append(mistake := mistake.removeprefix(f"{folder}/"))
            name, number, *_ = [*mistake.split(":"), ""]
            if name in files and number.isdecimal():
                lines += [
                    f"    {line.strip()[:200]}" for line in files[name].split("\n")[int(number) - 1 :][:1]
                ]
        raise DimmiError("\n".join(lines)) from None


def _changes(folder: Path, digests: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The files to write, and the untouched files of an earlier import that this one lacks."""
    try:
        before = dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        before = {}
    now = {
        name: _digest(path.read_bytes()) if path.is_file() else ""
        for name in {*digests, *before}
        if _inside(folder, name) and (path := folder / name).exists()
    }
    changed = [
        name for name, new in digests.items() if name not in now or new not in (now[name], before.get(name))
    ]
    edited = [name for name in changed if name in now and now[name] != before.get(name)]
    if edited or (folder / "bot.yaml").exists():
        name = edited[0] if edited else "bot.yaml"
        why = "has been edited since the last import" if name in before else "exists already"
        raise DimmiError(
            f"{folder / name}: {why}, and this import would replace it. "
            "Import to a new folder and compare the two, or move this file away."
        )
    return changed, [name for name in now if name not in digests and now[name] == before[name]]


def _inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _digest(content: bytes) -> str:
    """The same whatever line ends a version control system has given the file."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
