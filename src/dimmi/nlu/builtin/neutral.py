"""Signs and codes that every language shares. `$#` is a sign that leans on the digits after it."""

from dimmi.nlu.builtin.chart import Words

_SIGNS = {"$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_CODES = "USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN BRL MXN"
# Words that text2num reads as numbers, though they are mostly articles, pronouns or adjectives.
_ARTICLES = {"da": "en, et", "de": "ein", "es": "un, una", "fr": "un, une", "nl": "een", "pt": "um, uma"}

WORDS: Words = {
    "CURRENCY_SIGN": _SIGNS,
    "CURRENCY": {code: code.lower() for code in _CODES.split()},
    "CURRENCY_PREFIX": {code: f"{sign}#" for code, sign in _SIGNS.items()},
    "PERCENT": "%",
    "MINUS": "-#, −#, −",
    "DASH": "-, -#, –, —",
    "THROUGH": "DASH",
    "COMMA": ",",
    "STOP": "COMMA, AT, AND, TO, THROUGH, FROM, ON, IN, FOR, RELATIVE_DAY, WEEKDAY, DATED_PART",
    "FRACTION_SIGN": {0.5: "½, 1/2", 0.25: "¼, 1/4", 0.75: "¾, 3/4"},
    "SCALE_SUFFIX": {1000: "k"},
}


def articles(language: str) -> Words:
    return {"A": {1: _ARTICLES[language]}} if language in _ARTICLES else {}
