"""The actions of the main conversation. They give facts, which the template's YAML puts into words."""
