"""The safe subset of Markdown in replies: **bold**, *italic*, `code`, [links](https://...) and line breaks."""

import html
import re

_SIGNS = "*_`[]()\\"
SHIELD = {ord(sign): 0xF0000 + ord(sign) for sign in _SIGNS}
"""Stand-ins, from a private plane, for signs that are in a value and so are not markup."""
UNSHIELD = {stand_in: sign for sign, stand_in in SHIELD.items()}

_HINT = re.compile(r"[*`\\]|\]\(|(?<!\w)_")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CODE = re.compile(r"`([^`\n]{1,2000})`")
_LINK = re.compile(r"\[([^\[\]\n]{1,500})\]\(([^()\s]{1,2000})\)")
_SAFE_URL = re.compile(r"(?i)(https?://|mailto:|tel:)[^\s<>]+")
_STYLES = (
    (re.compile(r"\*\*(?=\S)([^*\n<]{1,2000})(?<=\S)\*\*"), "b"),
    (re.compile(r"(?<![\w*])\*(?=\S)([^*\n<]{1,2000})(?<=\S)\*(?![\w*])"), "i"),
    (re.compile(r"(?<![\w/])_(?=\S)([^_\n<]{1,2000})(?<=\S)_(?!\w)"), "i"),
)


def may_have_markup(template: str) -> bool:
    return _HINT.search(template) is not None


def is_safe_url(url: str) -> bool:
    return _SAFE_URL.fullmatch(url) is not None


def to_html(shielded: str) -> str | None:
    """None for a text without formatting."""
    plain = html.escape(shielded)
    text = html.escape(_ESCAPE.sub(lambda sign: sign[1].translate(SHIELD), shielded))
    text = _CODE.sub(lambda code: f"<code>{code[1].translate(SHIELD)}</code>", text)
    # A style lies inside a link or around it, and never across its edge.
    text = _LINK.sub(
        lambda link: f"[{_styled(link[1]).translate(SHIELD)}]({link[2].translate(SHIELD)})", text
    )
    text = _LINK.sub(_link, _styled(text))
    return None if text == plain else text.translate(UNSHIELD).replace("\n", "<br>")


def _styled(text: str) -> str:
    for pattern, tag in _STYLES:
        text = pattern.sub(rf"<{tag}>\1</{tag}>", text)
    return text


def _link(link: re.Match[str]) -> str:
    return f'<a href="{link[2]}">{link[1]}</a>' if is_safe_url(link[2]) else link[0]
