"""The dialogue engine. It is pure: the same inputs give the same turn, and it does no I/O."""
