"""Pictures of trips. `sketch` describes one at once, and `draw` makes it when somebody looks."""

from dimmi_bikes.maps.drawing import draw
from dimmi_bikes.maps.sketches import sketch

__all__ = ["draw", "sketch"]
