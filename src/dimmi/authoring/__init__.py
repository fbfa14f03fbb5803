"""Tools for a bot's author: check it, test it, draw it, replay logs through it, and complete it in an editor."""
