"""The language of a bot whose export may not name one. It chooses the encoder, so a wrong one costs accuracy."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.source import Source

MAX_TEXTS = 2000

_COMMON_WORDS = {
    "en": "the how what can do i my is are you your where when to me for",
    "it": "il come posso che di è per dove quando sono cosa mio della si un la",
    "es": "el cómo puedo qué es dónde cuándo los cuál mi quiero de un la",
    "pt": "como posso qual meu minha onde são os uma não quero de o",
    "de": "wie ich kann was ist der die das wo wann mein mir ein",
    "fr": "comment je est le les que quel où mon puis vous de un la",
    "nl": "hoe ik kan wat een het mijn waar de",
    "ru": "как что где я ли можно когда в",
}
_SCRIPTS = {
    "ja": "Hiragana",
    "ko": "Hangul",
    "zh": "Han",
    "ar": "Arabic",
    "he": "Hebrew",
    "el": "Greek",
    "th": "Thai",
    "hi": "Devanagari",
    "ru": "Cyrillic",
}


def set_language(draft: Draft, source: Source, code: object, texts: Iterable[str] = ()) -> None:
    """The user's choice, or the export's `code`, or what its `texts` look like."""
    language = source.language or (code and names.language(code))
    if not language:
        language = _guess(" ".join(islice(texts, MAX_TEXTS)).lower())
        draft.notice(
            "the export", f'It names no language, so "{language}" is assumed. For another, pass --language.'
        )
    draft.tree["language"] = language


def _guess(text: str) -> str:
    words = Counter(re.findall(r"\w+", text))
    found = {
        code: [words[word] for word in common.split() if word in words]
        for code, common in _COMMON_WORDS.items()
    }
    best = max(found, key=lambda code: sum(found[code]))
    # A word or two may be chance, as the "come" of an English command.
    if len(found[best]) > 1 and 10 * sum(found[best]) >= words.total():
        return best
    shares = {code: len(regex.findall(rf"\p{{{script}}}", text)) for code, script in _SCRIPTS.items()}
    return next((code for code, letters in shares.items() if 10 * letters > len(text)), "en")
