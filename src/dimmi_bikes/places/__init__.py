"""Places by name and by area, from local data first and then from the servers that the operator chose."""

from dimmi_bikes.places.atlas import Atlas
from dimmi_bikes.places.place import CATEGORIES, Place

__all__ = ["CATEGORIES", "Atlas", "Place"]
