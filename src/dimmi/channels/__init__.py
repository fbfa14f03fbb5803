"""Chat platforms, to and from one neutral message. Nothing here knows how a message gets its answer."""
