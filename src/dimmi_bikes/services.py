"""What one bot's actions share: its settings, and the sources of data that they choose."""

from pathlib import Path

import dimmi
from dimmi_bikes.feeds import Feeds
from dimmi_bikes.places import Atlas
from dimmi_bikes.recommender.learner import Learner
from dimmi_bikes.routes import Router
from dimmi_bikes.settings import read_settings


class Services:
    def __init__(self, folder: Path) -> None:
        self.settings = read_settings(folder)
        self.feeds = Feeds(self.settings)
        self.atlas = Atlas(self.settings, folder, sample=self.feeds.sample)
        self.router = Router(self.settings)
        self.learner = Learner()


def on_load(folder: Path) -> Services:
    return Services(folder)


def services(call: dimmi.Call) -> Services:
    assert isinstance(call.shared, Services), "actions.py must import on_load from dimmi_bikes.actions"
    return call.shared
