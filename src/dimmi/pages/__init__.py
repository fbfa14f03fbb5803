"""Self-contained HTML pages. A page's template lives beside its code and extends "pages/base.html"."""

from dimmi.pages.rendering import counted, percent, render

__all__ = ["counted", "percent", "render"]
