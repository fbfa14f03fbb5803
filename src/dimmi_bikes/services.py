"""What one bot's actions share: its settings, and the sources of data that they choose."""

from pathlib import Path

from dimmi_bikes.settings import read_settings


class Services:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = read_settings(folder)


_RUNNING: dict[Path, Services] = {}


def start(folder: Path) -> Services:
    """Read the settings afresh, so that a mistake in them stops the bot from loading."""
    _RUNNING[folder.resolve()] = started = Services(folder.resolve())
    return started


def services(folder: Path) -> Services:
    return _RUNNING.get(folder) or _RUNNING.get(folder.resolve()) or start(folder)
