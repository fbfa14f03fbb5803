"""Labelled traffic for any bot: made-up users talk to it through the real engine."""
