"""What an operator chooses in the bot's settings.yml. With nothing chosen, nothing is contacted."""

from pathlib import Path

from dimmi_bikes.feeds import FeedSettings
from dimmi_bikes.servers import MapSettings
from dimmi_bikes.weather import WeatherSettings

FILE = "settings.yml"


class Settings(FeedSettings, MapSettings, WeatherSettings):
    """Each part of the bot declares its own keys, in a class that this one inherits from."""

    suggestions: bool = True
    """Whether trips bring suggestions of places and questions about taste that nobody asked for."""


def read_settings(folder: Path) -> Settings:
    """A path in the file is relative to `folder`."""
    return Settings.read(folder / FILE) if (folder / FILE).exists() else Settings.model_validate({})
