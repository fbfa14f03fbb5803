"""An Alexa skill's interaction model, or a skill package with one for each locale."""

from dimmi.importers.alexa.intents import convert
from dimmi.importers.alexa.models import recognises

__all__ = ["convert", "recognises"]
