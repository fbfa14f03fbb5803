"""An author's HTML as the Markdown that replies may hold."""

import re
from html import unescape
from html.parser import HTMLParser
from urllib.parse import quote

_TAGS = frozenset(
    "a abbr address article aside audio b big blockquote body br button caption center cite code col dd del details "
    "div dl dt em embed figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr html i iframe img input "
    "ins kbd label li link mark meta nav object ol option p path pre s script section select small source span strike "
    "strong style sub summary sup svg table tbody td textarea tfoot th thead title tr tt u ul video "
    # Speech markup, which voice bots hold in the same places.
    "speak break prosody emphasis say-as phoneme voice express-as voice-transformation paragraph sentence".split()
)
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`"} | {f"h{n}": "**" for n in range(1, 7)}
_BLOCKS = {"p", "ul", "ol", "table", "blockquote", "hr", "pre", *(f"h{n}" for n in range(1, 7))}
_LINES = {"div", "tr", "li", "dt", "dd", "option"}
_KEPT = {"a", "b", "strong", "i", "em", "code", "br", "p", "ul", "ol", "li"}
_HIDDEN = {"script", "style", "head", "svg"}
_TAG = re.compile(r"</?([A-Za-z][\w-]*)(?=[\s/>])[^<>]*>|<!--")
_CODE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_HELD = re.compile("\U000f0000(\\d+)\U000f0001")


def markdown(text: str) -> tuple[str, list[str]]:
    """The text without HTML, and the tags and attributes that had no equivalent. Template code is left alone."""
    if "<" not in text and "&" not in text:
        return text, []
    code: list[str] = []

    def hold(piece: str) -> str:
        code.append(piece)
        return f"\U000f0000{len(code) - 1}\U000f0001"

    held = _CODE.sub(lambda found: hold(found[0]), text.replace("\U000f0000", ""))
    # "<your name>" is a hint to the reader, and "&copy=1" is part of an address.
    held = _TAG.sub(lambda tag: tag[0] if (tag[1] or "p").lower() in _TAGS else "&lt;" + tag[0][1:], held)
    # The parser raises on any other marked section.
    held = re.sub(r"(?i)<!\[(?!(?:cdata|if|else|endif)(?![\w.-]))", "&lt;![", held)
    held = re.sub(r"&(?!#?\w+;)", "&amp;", held)
    held = re.sub(r"&(?:#0*123|#[xX]0*7[bB]|lbrace|lcub);", lambda _: hold('{{ "{" }}'), held)
    writer = _Writer()
    if _TAG.search(held):
        writer.feed(held)
        writer.close()
        plain = writer.text()
    else:
        plain = unescape(held)
    return _HELD.sub(lambda number: code[int(number[1])], plain), sorted(writer.stripped)


class _Writer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.out = ""
        self.stripped: set[str] = set()
        self.open: list[tuple[str, int, str]] = []
        """Each element that wraps its words: the tag, where the words start, and a link's address."""
        self.lists: list[int | None] = []

    def text(self) -> str:
        while self.open:
            self.handle_endtag(self.open[-1][0])
        return re.sub(r"\n{3,}", "\n\n", re.sub(r"[ \t]*\n[ \t]*", "\n", self.out)).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").strip() for name, value in attrs}
        if tag in _KEPT:
            self.stripped |= {f"{name}=" for name in given if name not in ("href", "target", "rel")}
        else:
            self.stripped.add(f"<{tag}>")
        self._break(tag)
        address = given.get("href") or given.get("src") or ""
        if address and not re.match("(?i)https?://|mailto:|tel:|\U000f0000", address):
            self.stripped.add(f"the address {address[:40]}")
            address = ""
        address = re.sub(r"[\s()<>]", lambda sign: quote(sign[0], safe=""), address)
        if tag == "br":
            self.out += "\n"
        elif tag in ("ul", "ol"):
            self.lists.append(0 if tag == "ol" else None)
        elif tag == "li" and self.lists and (number := self.lists[-1]) is not None:
            self.lists[-1] = number + 1
            self.out += f"{number + 1}. "
        elif tag == "li":
            self.out += "- "
        elif tag in ("td", "th", "break", "button") and not self.out[-1:].isspace():
            self.out += " "
        elif tag in ("img", "iframe", "video", "audio", "source", "embed") and address:
            self.out += f"[{given.get('alt') or given.get('title') or address}]({address})"
        elif tag in _MARKS or tag in _HIDDEN or tag == "a":
            self.open.append((tag, len(self.out), address))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ul", "ol") and self.lists:
            self.lists.pop()
        if tag == "br":  # Browsers take </br> for <br>, and authors rely on it.
            self.out += "\n"
        while any(tag == name for name, _, _ in self.open):
            name, start, address = self.open.pop()
            self.out = self.out[:start] + self._wrapped(name, self.out[start:], address)
            if name == tag:
                break
        self._break(tag)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag != "br":
            self.handle_endtag(tag)

    def handle_data(self, data: str) -> None:
        self.out += data

    def _wrapped(self, tag: str, inner: str, address: str) -> str:
        if tag in _HIDDEN:
            return ""
        words = inner.strip()
        if tag == "a" and address:
            marked = f"[{words.replace('[', '(').replace(']', ')') or address}]({address})"
            return inner.replace(words, marked, 1)
        if tag == "a" or any(_MARKS.get(name) == _MARKS[tag] for name, _, _ in self.open):
            return inner
        # Markdown's marks touch their words, and end with the line.
        return re.sub(r"\S(?:.*\S)?", lambda line: _MARKS[tag] + line[0] + _MARKS[tag], inner)

    def _break(self, tag: str) -> None:
        # A paragraph inside a list item starts on the item's line.
        if (tag in _BLOCKS or tag in _LINES) and not re.search(r"(?:^|\n)(?:-|\d+\.) \Z", self.out[-8:]):
            wanted = 2 if tag in _BLOCKS and not self.lists else 1
            self.out += "\n" * (wanted - self.out[len(self.out.rstrip()) :].count("\n"))
