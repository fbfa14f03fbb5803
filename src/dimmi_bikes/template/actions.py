"""The bot's code is the package dimmi_bikes. A function defined below replaces its action of that name."""

from pathlib import Path

from dimmi_bikes.actions import *  # noqa: F403
from dimmi_bikes.services import start

start(Path(__file__).parent)
