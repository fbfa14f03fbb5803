"""Read a bot's folder: its main file, and those that it includes."""

import gc
import hashlib
import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dimmi.bot import cache
from dimmi.bot.bot import Bot, Origin
from dimmi.bot.fields import listed
from dimmi.bot.mistakes import find_mistakes
from dimmi.bot.schema import BotFile
from dimmi.bot.validation import error_of, validated
from dimmi.bot.yaml_file import List, Map, place_of, read_yaml
from dimmi.errors import DimmiError, suggest
from dimmi.files import matching, standing_in
from dimmi.replacing import finish_moves

FORMAT = 1

_ENVIRONMENT = re.compile(r"(?<![\w.])env\.([A-Za-z_]\w*)")


def bot_file(source: str | Path) -> Path | None:
    """The main file of a bot, given its folder or that file. None if the source is neither.

    Every reader comes this way, so none sees half of a change.
    """
    source = Path(source)
    for path in [source / "bot.yml", source / "bot.yaml"] if source.is_dir() else [source]:
        if path.suffix.lower() in (".yml", ".yaml"):
            finish_moves(path.parent)
            if path.is_file():
                return path
    return None


def read_bot(source: str | Path) -> Bot:
    """The bot in a folder. None of its code runs."""
    main, began = _main_file(source), time.time()
    folder = main.resolve().parent
    with _without_collections():
        if kept := cache.cached(main):
            return Bot(kept[0], kept[0].name or folder.name, kept[1], folder)
        bot = _bot_of(read_tree(main), main, folder)
        cache.keep(main, bot, began)
    return bot


def try_out(contents: Mapping[str, bytes], folder: Path) -> tuple[Bot, Map, Path]:
    """The bot that these files would make in a folder, its tree, and the folder that the tree's places lie in.

    The main file comes first.
    """
    with standing_in(folder) as copy, _without_collections():
        for name, content in contents.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(content)
        tree = read_tree(main := copy / next(iter(contents)))
        return _bot_of(tree, main, folder), tree, copy


def _bot_of(tree: Map, main: Path, folder: Path) -> Bot:
    file, actions = validated(BotFile, tree, main), main.resolve().with_name("actions.py")
    content = json.dumps(tree).encode() + (actions.read_bytes() if actions.is_file() else b"")
    # Examples may be users' own sentences, which must not name a secret.
    code = json.dumps({key: part for key, part in tree.items() if key not in ("intents", "out_of_scope")})
    origin = Origin(hashlib.sha256(content).hexdigest()[:12], sorted(set(_ENVIRONMENT.findall(code))))
    bot = Bot(file, file.name or folder.name, origin, folder)
    if mistakes := list(find_mistakes(bot)):
        raise error_of(main, tree, mistakes)
    return bot


def read_tree(source: str | Path) -> Map:
    """A bot's YAML with its included files, and the place of every value."""
    main = _main_file(source)
    tree = read_yaml(main)
    if (stated := str(tree.get("format", FORMAT))).isdecimal() and float(stated) > FORMAT:
        raise DimmiError(f"{main}: this bot has format {stated[:20]}, which needs a newer dimmi.")
    return _with_includes(tree, main)


def _main_file(source: str | Path) -> Path:
    if main := bot_file(source):
        return main
    near = Path(source) if Path(source).is_dir() else Path(source).parent
    bots = sorted(str(main.parent) for main in (*near.glob("bot.yml"), *near.glob("*/bot.yml")))
    remedy = suggest(str(source), bots) if bots[1:] else "".join(f'Did you mean "{bot}"?' for bot in bots)
    raise DimmiError(
        f"{source}: not a bot, which is a folder with a bot.yml. {remedy or '`dimmi init DIR` writes one.'}"
    )


@contextmanager
def _without_collections() -> Iterator[None]:
    """Loading makes many objects and no garbage. Python's searches for some take half of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def included(tree: Map, main: Path) -> list[Path]:
    """The files that the main file's tree names."""
    paths: list[Path] = []
    for pattern in map(str, listed(tree.get("include") or None)):
        inside = pattern and not Path(pattern).is_absolute() and ".." not in Path(pattern).parts
        if not (found := inside and matching(main.parent, pattern)):
            raise error_of(
                main, tree, [(("include",), f'"{pattern}" matches no file inside the bot\'s folder.')]
            )
        paths += found
    return [path for path in dict.fromkeys(paths) if path != main]


def _with_includes(tree: Map, main: Path) -> Map:
    """Included files come first, so that the main file's fallback stays the last node."""
    whole = Map()
    for part in map(read_yaml, included(tree, main)):
        if "include" in part:
            raise error_of(
                main, part, [(("include",), f"only {main.name} may include files. Move this line there.")]
            )
        _merge(whole, part, top=True)
    _merge(whole, tree, top=True)
    return whole


def _merge(whole: Map, part: Map, top: bool) -> None:
    for key, value in part.items():
        present = whole.get(key)
        if present is None:
            whole[key], whole.places[key] = value, part.places[key]
        elif top and isinstance(present, Map) and isinstance(value, Map):
            _merge(present, value, top=False)
        elif top and isinstance(present, List) and isinstance(value, List):
            present.places |= {len(present) + number: place for number, place in value.places.items()}
            present += value
        elif value is not None:
            raise DimmiError(
                f'{place_of(part, [key])}: "{key}" is also at {place_of(whole, [key])}. Keep one.'
            )
