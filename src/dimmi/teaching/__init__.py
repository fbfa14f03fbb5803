"""Teach a bot from its log: an inbox of messages, a draft of lessons, a review, and releases."""
