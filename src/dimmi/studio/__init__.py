"""The web interface. `dimmi.studio(bots)` opens it, like `dimmi.studio.opening.open_studio`."""

import sys
from types import ModuleType
from typing import Any


class _Callable(ModuleType):
    """Python gives the name `dimmi.studio` to this package, so no function of `dimmi` can have it."""

    def __call__(self, *arguments: Any, **options: Any) -> None:
        from dimmi.studio.opening import open_studio

        open_studio(*arguments, **options)


sys.modules[__name__].__class__ = _Callable
