"""Run bots: one turn from message to stored reply."""
