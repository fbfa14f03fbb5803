"""The bot's code is the package dimmi_bikes. A function defined below replaces its action of that name."""

from dimmi_bikes.actions import *  # noqa: F403
