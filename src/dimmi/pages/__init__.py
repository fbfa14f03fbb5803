"""Self-contained HTML pages. A page's template lives beside its code and extends "pages/base.html"."""

from dimmi.pages.phrasing import counted, percent, shortened, some
from dimmi.pages.rendering import render

__all__ = ["counted", "percent", "render", "shortened", "some"]
