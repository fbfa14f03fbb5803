"""Bots to start from. Their sentences are model-written."""

import shutil
from pathlib import Path

from dimmi.errors import DimmiError, suggest
from dimmi.files import replacing

HOME = Path(__file__).parent
TEMPLATES = tuple(sorted(path.parent.name for path in HOME.glob("*/bot.yml")))


def init(folder: str | Path, template: str = "support") -> Path:
    """Write a working bot, named after its folder. No file that is there already is touched."""
    folder = Path(folder)
    if template not in TEMPLATES:
        raise DimmiError(f'There is no template "{template}". {suggest(template, TEMPLATES)}')
    files = sorted(path for path in (HOME / template).iterdir() if path.suffix in (".yml", ".py"))
    if taken := [folder / file.name for file in files if (folder / file.name).exists()]:
        raise DimmiError(f"{taken[0]} exists already. Choose another folder.")
    for file in files:
        with replacing(folder / file.name) as new:
            shutil.copyfile(file, new)
    return folder
