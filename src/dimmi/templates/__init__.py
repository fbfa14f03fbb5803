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
    found = sorted(path for path in (HOME / template).rglob("*") if path.suffix in (".yml", ".py"))
    targets = {file: folder / file.relative_to(HOME / template) for file in found}
    if taken := [target for target in targets.values() if target.exists()]:
        raise DimmiError(f"{taken[0]} exists already. Choose another folder.")
    for file, target in targets.items():
        with replacing(target) as new:
            shutil.copyfile(file, new)
    return folder
