"""A Dialogflow ES agent. Each intent becomes a top-level node, and its contexts say when it is heard."""

from dimmi.importers.dialogflow.agent import convert, recognises

__all__ = ["convert", "recognises"]
