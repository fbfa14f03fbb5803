"""Keep users' contact details out of what is written, and their text from becoming a formula."""

import hashlib
import re

import polars as pl

from dimmi.analytics.shards import opens

_DOMAIN = r"[^\W\d][\w-]*"
_END = r"(?:com|net|org|edu|it|de|fr|es|uk|co)\b"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud|libero|virgilio)\b"
_DOT = r"(?: (?:dot|punto) | ?[(\[]dot[)\]] ?)"
_SIGN = r"(?:[@\uff20]+|%40| ?[(\[]at[)\]] ?| chiocciola )"
# Also as people mistype, dictate or disguise one. The look-behind keeps a long word from being scanned
# again from each of its letters.
EMAIL = (
    rf"(?i:(?<![\w.%+'-])[\w.%+'-]+(?:{_SIGN}\.?(?:{_DOMAIN}|[\w-]+(?=\.\w))"
    rf"| ?[@\uff20] ?(?:{_PROVIDER}|{_DOMAIN}(?=\.[a-z]{{2}}))| at (?:{_PROVIDER}|{_DOMAIN}(?={_DOT})))"
    rf"(?:(?:\.+|{_DOT})[\w-]+|(?:,| \.){_END})*)"
)
DATE = r"(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d[./-][0-3]?\d[./-](?:19|20)\d\d|(?:19|20)\d\d-(?:19|20)\d\d"
NUMBER = r"(?:\(?\+|\()?\d(?:(?:[^\S\n]|[()./\u2010-\u2015-]){0,3}\d){6,}"
PRIVATE = re.compile(rf"(?P<email>{EMAIL})|(?P<date>\b(?:{DATE})(?![ ./-]?\d{{3}}|\d))|{NUMBER}")
# WhatsApp and SMS name a conversation by its phone number. Unix times, dates and short counters are not such.
BARE_PHONE = r"(?:^|(?<=:))(?!1\d{9}(?:\d{3})?$|20[23]\d[01]\d[0-3])\d{10,15}$"
PRIVATE_ID = re.compile(rf"(?P<email>{EMAIL})|\+\d[\d -]{{6,}}|{BARE_PHONE}")
SUSPECT = rf"(?i){_SIGN}|{_DOT}| at {_PROVIDER}|(?:\d\D{{0,3}}){{6}}\d|\+\d"
"""A quick first look: a text without this has nothing to mask."""
CARD_DIGITS = 13


def mask(text: str) -> str:
    """The text without e-mail addresses or runs of seven or more digits, dates aside."""
    return PRIVATE.sub(_placeholder, text)


def _placeholder(match: re.Match[str]) -> str:
    if match.lastgroup == "date":
        return match[0]
    if match.lastgroup == "email":
        return "<EMAIL>"
    card = sum(map(str.isdigit, match[0])) >= CARD_DIGITS and not match[0].startswith(("+", "(", "00"))
    return "<CARD>" if card and match.re is PRIVATE else "<PHONE>"


def mask_column(texts: pl.Series) -> pl.Series:
    suspects = texts.filter(texts.str.contains(SUSPECT)).unique()
    return texts.replace(suspects, pl.Series([mask(text) for text in suspects], dtype=pl.String))


def public_ids(turns: pl.DataFrame) -> pl.Series:
    """The id of each conversation, unless it is an address: then a stand-in that is the same from run to run."""
    firsts = turns.filter(opens()).select("conversation", "text", "time")
    suspect = firsts["conversation"].str.contains(r"[@\uff20]|%40|\+\d|\d{10}$")
    stand_ins = pl.Series([_stand_in(*row) for row in firsts.filter(suspect).rows()], dtype=pl.String)
    return firsts["conversation"].clone().scatter(suspect.arg_true(), stand_ins)


def _stand_in(name: str, text: str, time: float | None) -> str:
    masked = PRIVATE_ID.sub(_placeholder, name)
    # With the first turn in the hash, trying every phone number does not undo it.
    secret = ascii((name, text, time and round(time, 3)))
    return name if masked == name else f"{masked}-{hashlib.sha256(secret.encode()).hexdigest()[:12]}"


def as_cells(texts: pl.Expr) -> pl.Expr:
    """Texts that a spreadsheet will show rather than run."""
    # One that is set to semicolons or tabs starts a new cell there, whatever the quotes say.
    line = texts.str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars()
    return line.str.replace_all(r'(^|;)([ "]*[=+@-])', "${1}'${2}")
