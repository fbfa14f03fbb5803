"""Logs, graphs and labels in; turn records out."""
