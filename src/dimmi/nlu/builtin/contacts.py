"""E-mail addresses, web addresses and phone numbers."""

import re
from collections.abc import Iterator

from dimmi.nlu.builtin.chart import Item

# Each pattern starts only at the start of a run and repeats within bounds, which keeps the search linear.
_LABELS = r"(?:[^\W_][\w\u0300-\u036f-]{0,62}+\.){1,8}"
_EMAIL = re.compile(rf"(?<![\w.%+-])\w[\w\u0300-\u036f.%+'-]{{0,63}}+@{_LABELS}[^\W\d_]{{2,24}}+")
_URL = re.compile(
    rf"""(?<![\w@.-])(?: (?:https?|ftp)://[\w\[][^\s<>"]*
    | {_LABELS}(?P<domain>[a-z]{{2,24}}+)(?![\w@-])(?::\d{{2,5}})?(?P<path>/[^\s<>"]*)? )""",
    re.IGNORECASE | re.VERBOSE,
)
_DOMAINS = frozenset({"com", "org", "net", "edu", "gov", "info", "io", "ai", "app", "dev", "eu", "uk", "ch"})
_PHONE = re.compile(r"(?<![\w+.,/-])(?:\+|\(\+?)?\d(?:[ .()-]{0,2}+\d){5,16}(?![\w]|[.,:/-]\d)", re.ASCII)
_NOT_PHONE = re.compile(r"(\d{4}-\d\d-\d\d|\d\d?([.-])\d\d?\2\d{4}|\d\d?\.\d\d ?-? ?\d\d?\.\d\d$)(?!\d)")
_NORTH_AMERICAN = re.compile(r"(1[ .-])?(\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}")
_NATIONAL = re.compile(r"0\d{8,10}|00\d{9,13}")
_ITALIAN_MOBILE = re.compile(r"3\d{9}")
_PHONE_CUE = re.compile(
    r"\b(tel|(tele)?phone|telefono|mobile|cell(ulare)?|call|dial|whatsapp|fax|(ri)?chiama(mi|temi|re)?)"
    r"(\W+(me|us|back|on|at|is|number|no|al|allo|il|numero|e|è))*\W*$",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"\w\.[^\W\d]|://")


def contacts(text: str, language: str) -> Iterator[Item]:
    if "@" in text:
        for match in _EMAIL.finditer(text):
            name, domain = match[0].split("@")
            yield Item("EMAIL", f"{name}@{domain.lower()}", *match.span(), 0)
    if _DOTTED.search(text):
        yield from _urls(text, language)
    for match in _PHONE.finditer(text):
        digits = re.sub(r"\D", "", match[0].replace("(0)", ""))
        if len(digits) > 15 or _NOT_PHONE.match(match[0]):
            continue
        international = "+" in match[0]
        clear = (
            (international and len(digits) >= 8)
            or _NORTH_AMERICAN.fullmatch(match[0])
            or _NATIONAL.fullmatch(digits)
            or (language == "it" and _ITALIAN_MOBILE.fullmatch(digits))
            or (len(digits) >= 7 and _PHONE_CUE.search(text, max(0, match.start() - 36), match.start()))
        )
        yield Item("PHONE" if clear else "PHONE_ASKED", "+" * international + digits, *match.span(), 0)


def _urls(text: str, language: str) -> Iterator[Item]:
    for match in _URL.finditer(text):
        url = match[0].rstrip(
            ".,;:!?'’”»" + ("" if "(" in match[0] else ")") + ("" if "[" in match[0] else "]")
        )
        domain = (match["domain"] or "").lower()
        # "thanks.it works" lacks a space, whereas "comune.torino.it" is an address.
        clear = not domain or domain in _DOMAINS or domain == language or url.lower().startswith("www.")
        clear = clear or (len(domain) == 2 and bool(match["path"] or url.count(".") > 1))
        yield Item("URL" if clear else "URL_ASKED", url, match.start(), match.start() + len(url), 0)
