"""Logs and graphs in; turn records out."""
