"""Import a Rasa 2 or 3 project."""

from dimmi.importers.rasa.conversion import convert
from dimmi.importers.rasa.project import recognises

__all__ = ["convert", "recognises"]
