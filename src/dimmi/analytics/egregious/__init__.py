"""From turns to the signs, signals and models that tell an egregious conversation."""
