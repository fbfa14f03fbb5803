"""Bots to start from. Their sentences are model-written."""

from pathlib import Path

from dimmi.bot.json_schema import FOLDER, with_schemas
from dimmi.errors import DimmiError, suggest
from dimmi.files import read_text, replacing

HOME = Path(__file__).parent
TEMPLATES = tuple(sorted(path.parent.name for path in HOME.glob("*/bot.yml")))


def init(folder: str | Path, template: str = "support") -> Path:
    """Write a working bot, named after its folder. No file that is there already is touched."""
    folder = Path(folder)
    if template not in TEMPLATES:
        raise DimmiError(f'There is no template "{template}". {suggest(template, TEMPLATES)}')
    found = sorted(path for path in (HOME / template).rglob("*") if path.suffix in (".yml", ".py"))
    files = with_schemas({file.relative_to(HOME / template).as_posix(): read_text(file) for file in found})
    if taken := [folder / name for name in files if (folder / name).exists() and not name.startswith(FOLDER)]:
        raise DimmiError(f"{taken[0]} exists already. Choose another folder.")
    for name, text in files.items():
        with replacing(folder / name) as new:
            new.write_text(text, encoding="utf-8")
    return folder
