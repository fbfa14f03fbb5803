"""Every action that the template's nodes name."""

__all__: list[str] = []
