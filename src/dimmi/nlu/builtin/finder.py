"""Parses a message in one language, chooses among the readings and resolves those that remain."""

import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from dimmi.nlu.builtin import Mention, amounts, dates, english, italian, neutral, times
from dimmi.nlu.builtin.amounts import Duration, Money
from dimmi.nlu.builtin.chart import Context, Grammar, Item, phrases
from dimmi.nlu.builtin.contacts import contacts
from dimmi.nlu.builtin.dates import Days
from dimmi.nlu.builtin.times import Clock
from dimmi.nlu.builtin.tokens import Tokenizer, plain

_WORDS = {"en": english.WORDS, "it": italian.WORDS}
_DECIMAL_POINT = {"en", "zh", "ja", "ko", "he", "hi", "th"}
_DAY_FIRST = {"gb", "uk", "ie", "au", "nz", "in", "za"}
_DOLLARS = {"ca": "CAD", "au": "AUD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "mx": "MXN"}
_BEFORE_NO_DAY = re.compile(r"\b(?:at|alle|ore|we(?: are|['’]re)|siamo(?: in)?) $", re.IGNORECASE)
# In "for 4 March 3rd" the month belongs to the figure after it. In "for 4 March 27" that may be a year.
_COUNT_BEFORE_DAY = re.compile(
    r"(?:(?<=\b(?:at|of) )|(?<=\bfor ))\d\d? [a-z]+"
    r"(?= (?:1?\d|2[0-4]|\d\d?(?:st|nd|rd|th))(?:\W*$|, | (?:at|for|please)\b))",
    re.IGNORECASE,
)
_PRECEDENCE = "IDIOM EMAIL URL PHONE DATE TIME MONEY PERCENTAGE DURATION ORDINAL NUMBER IMPOSSIBLE"
_RANKS = {symbol: rank for rank, symbol in enumerate(_PRECEDENCE.split())}
# Every mention holds digits, a number word, or a phrase of one of these symbols.
_ANCHORS = """NUM DOUBTFUL_NUM DOUBTFUL_ORD SCALE FRACTION_SIGN CURRENCY CURRENCY_SIGN CURRENCY_NAME CENTS
    UNIT LENGTH GRAIN WEEKEND RELATIVE_DAY HOLIDAY WEEKDAY DOUBTFUL_WEEKDAY MONTH DOUBTFUL_MONTH NAMED_HOUR
    HOUR_WORD PART DATED_PART"""
_PADDED = re.compile(r"0\d+")
# No mention starts or ends inside a code such as A12B or XY-12. "5kg" and an ISO date-time are no codes.
_CODE = "0-9A-Za-z_À-ɏ"
_STARTS_INSIDE = re.compile(
    rf"(?<=[{_CODE}])(?<!-\d\dT)[{_CODE}]|(?<=[A-Za-z]-)(?<![\d ][ap]m-)\d|(?<=\d\+)\d\d:"
)
_ENDS_INSIDE = re.compile(rf"(?<=[{_CODE}])(?!T\d\d:|(?<=\d)(?:[kcm]?[gml]|lbs?|oz|[gm]b|x)\b)[{_CODE}]")


class Finder:
    def __init__(self, code: str) -> None:
        self._language, *regions = code.lower().replace("_", "-").split("-")
        region = regions[-1] if regions else ""
        words = [neutral.WORDS, _WORDS.get(self._language) or neutral.articles(self._language)]
        self._dollar = _DOLLARS.get(region, "USD")
        self._grammar = Grammar(words, [*amounts.rules, *dates.rules, *times.rules])
        self._orders = _date_orders(self._language, region)
        listed = [(symbol, phrase) for table in words for symbol, phrase, _ in phrases(table)]
        known = {word for _, phrase in listed if " " not in phrase for word in phrase.split("|")}
        anchored = set(_ANCHORS.split())
        anchors = {word for symbol, phrase in listed if symbol in anchored for word in _rarest(phrase)}
        self._tokenizer = Tokenizer(
            self._language, "." if self._language in _DECIMAL_POINT else ",", known, anchors
        )

    def find(self, text: str, now: datetime, expected: str | None) -> list[Mention]:
        items = list(contacts(text, self._language))
        wanted = (expected or "").upper()
        asked = f"{wanted}_ASKED"
        if expected or self._tokenizer.has_anchor(text):
            context = Context(now, self._orders, self._language in _WORDS, self._dollar, asked)
            items += self._grammar.parse(self._tokenizer.seeds(text), context)
        if not items:
            return []
        counts = {match.span() for match in _COUNT_BEFORE_DAY.finditer(text)}
        items = [item for item in items if not (item.symbol == "DATE" and (item.start, item.end) in counts)]
        clear = [item for item in items if item.symbol in _RANKS]
        chosen = _choose(clear, text, wanted)
        if wanted in _RANKS and all(item.symbol != wanted for item in chosen):
            doubtful = [
                item._replace(symbol=wanted)
                for item in items
                if item.symbol == asked and not (wanted == "DATE" and _is_no_day(text, item.start))
            ]
            chosen = _choose(clear + doubtful, text, wanted)
        return _mentions(_settle(chosen, [item for item in items if item.symbol == "HINT"]), text, now)


def _is_no_day(text: str, start: int) -> bool:
    """ "At 8" and "we are 5" do not answer "Which day?"."""
    return _BEFORE_NO_DAY.search(text[max(0, start - 12) : start]) is not None


def _date_orders(language: str, region: str) -> tuple[str, ...]:
    if language == "it" or (language == "en" and region in _DAY_FIRST):
        return ("dm",)
    if language == "en":
        return ("md",) if region == "us" else ("md", "dm")
    return ("dm", "md")


def _rarest(phrase: str) -> list[str]:
    """The words of the longest step that a phrase cannot do without."""
    steps = [
        step for step in phrase.split() if not step.endswith("?") and step[0] != "~" and not step.isupper()
    ]
    return max((step.split("|") for step in steps), key=lambda words: min(map(len, words)), default=[])


def _choose(items: list[Item], text: str, wanted: str) -> list[Item]:
    """The earliest wins; then the longest, the best cued, the expected, and the first by precedence."""
    chosen, end = [], 0
    items.sort(key=lambda i: (i.start, -i.end, -i.cues, i.symbol != wanted, _RANKS[i.symbol]))
    for item in items:
        if item.start >= end and not (
            _STARTS_INSIDE.match(text, item.start) or _ENDS_INSIDE.match(text, item.end)
        ):
            end = item.end
            if item.symbol not in ("IDIOM", "IMPOSSIBLE"):
                chosen.append(item)
    return chosen


def _partners(items: Sequence[Item], others: Sequence[Item]) -> list[tuple[Item, Item]]:
    """Pairs each item with another: in order if they are equally many, and else with the nearest."""
    if len(items) == len(others) or not others:
        return list(zip(items, others, strict=False))
    starts = [other.start for other in others]
    pairs = []
    for item in items:
        after = bisect(starts, item.start)
        near = others[max(0, after - 1) : after + 1]
        pairs.append((item, min(near, key=lambda other: max(other.start - item.end, item.start - other.end))))
    return pairs


def _settle(chosen: list[Item], hints: list[Item]) -> list[Item]:
    """Lets a part of the day pick an hour's half: "tonight at 8" is the date today and the time 20:00."""
    clocks = [item for item in chosen if isinstance(item.value, Clock) and not item.value.part]
    if not clocks:
        return chosen
    parts = [item for item in chosen if isinstance(item.value, Clock) and item.value.part]
    settled: dict[int, Item | None] = {item.start: item for item in chosen}
    for clock, hint in _partners(clocks, hints):
        settled[clock.start] = clock._replace(value=clock.value.leaning(hint.value))
    for clock, part in _partners(clocks, parts):
        if value := clock.value.within(part.value.part):
            settled[clock.start] = clock._replace(value=value)
            settled[part.start] = part.value.days and part._replace(symbol="DATE", value=part.value.days)
    return [item for item in settled.values() if item]


def _mentions(chosen: list[Item], text: str, now: datetime) -> list[Mention]:
    clocks = [item for item in chosen if item.symbol == "TIME"]
    days = {
        clock.start: day.value for clock, day in _partners(clocks, [i for i in chosen if i.symbol == "DATE"])
    }
    mentions = []
    for item in chosen:
        with suppress(OverflowError):  # A time at the very edge of the calendar.
            value, details = _resolve(item.value, days.get(item.start), now)
            if item.symbol == "NUMBER" and _PADDED.fullmatch(text, item.start, item.end):
                details["text"] = text[item.start : item.end]
            mentions.append(Mention(item.start, item.end, item.symbol.lower(), value, details))
    return mentions


def _resolve(value: Any, days: Days | None, now: datetime) -> tuple[str | int | float, dict[str, Any]]:
    match value:
        case Days():
            return value.first.isoformat(), value.details()
        case Clock():
            days = value.days or days
            return times.resolve(value, days.first if days else None, now)
        case datetime():
            return times.resolve(value, None, now)
        case Duration():
            return value.seconds, {"amount": plain(value.amount), "unit": value.unit}
        case Money():
            return plain(value.amount), {"currency": value.currency}
        case str():
            return value, {}
    return plain(value), {}
