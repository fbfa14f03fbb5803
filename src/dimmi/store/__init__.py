"""Conversations and their turns in SQL."""
