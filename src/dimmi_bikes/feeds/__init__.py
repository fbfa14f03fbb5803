"""Where the bikes and the free docks are, from GBFS, CityBikes or the sample."""

from dimmi_bikes.feeds.area import Area, Offer, Pair
from dimmi_bikes.feeds.feeds import Coverage, Feeds
from dimmi_bikes.feeds.settings import FeedSettings
from dimmi_bikes.feeds.stations import Station, System, Want

__all__ = ["Area", "Coverage", "FeedSettings", "Feeds", "Offer", "Pair", "Station", "System", "Want"]
