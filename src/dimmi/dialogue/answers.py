"""Which of a form's questions a message answers."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from dimmi.bot.bot import Bot
from dimmi.bot.nodes import FREE_TEXT
from dimmi.dialogue.state import Form, Message
from dimmi.nlu.data import Understanding
from dimmi.nlu.entities import overlap
from dimmi.nlu.phrases import bare_answer, is_filler
from dimmi.nlu.words import fold, name_as_words
from dimmi.turn import Slot

MAX_CORRECTION = 100
MAX_NAME = 40
MAX_VALUES = 100
"""How many of a message's values a form looks at. It compares each with each."""

_NAME_BEFORE = re.compile(r"\b(?!(?:to|is|a|in)\b)(\w+)(?: (?:to|is|a|in))?[ :=]*$")
_NAME_AFTER = re.compile(r" *(\w+)")
_RANGE_GRAINS = ("day", "hour", "minute", "second")
_SORRY = (
    "oops|whoops|sorry|my (?:bad|mistake)|wait|(?:hold|hang) on|(?:mi )?scus[ai]|scusami|ho sbagliato|aspetta"
)
_RATHER = (
    "no|nope|actually|i meant?|i said|(?:make|change) (?:it|that)|anzi|cioè|volevo dire|intendevo|ho detto|facciamo"
    r"|meglio|(?:yes|ok|okay|s[iì])\W+(?:but|ma|però)"
)
_IT_IS = "it['’]?s|it is|we['’]re|we are|è|siamo(?: in)?"
_SMALL = f"oh|ah|{_IT_IS}|let['’]?s|can you|to|for|on|in|per|the|il|at|alle"
_CORRECTS = re.compile(
    rf"(?:\W*\b(?:{_SORRY}|{_SMALL})\b)*\W*\b(?:{_RATHER})\b(?:\W*\b(?:{_SORRY}|{_RATHER}|{_SMALL})\b)*\W*",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"\b(?:(?<!why )(?<!perché )(?:not|non)|instead of|rather than|invece d(?:i|el|ell[ae])"
    r"|any\w*(?: \w+)? but|except|tranne|can(?:no|['’]?)t (?:do|make(?: it)?|come))"
    r"(?: (?:on|at|for|a|the|too|so|il|di|alle|per|troppo))? $",
    re.IGNORECASE,
)
_RULED_OUT = re.compile(
    r" (?:(?:does ?n[o'’]?t|won['’]?t) work|is (?:too (?:soon|late|early)|no good)|non (?:va|posso))\b",
    re.IGNORECASE,
)
_CHANGES = re.compile(
    r"\b(?:change|cambia(?:re)?|and|e) (?:the |my |il |la |l['’])?(\w+(?: \w+)??) (?:to|in|con) "
    r"(.+?)(?=,? (?:and|e) (?:the|my|make|change|il|la|l)\b|$)",
    re.IGNORECASE,
)
_MEANT = re.compile(
    r"\W*(?:(?:no|oh|oops|sorry|scusa)\W+)*(?:i meant|volevo dire|intendevo)\W+", re.IGNORECASE
)
_APOLOGISES = re.compile(
    rf"(?:\W*\b(?:oh|ah)\b)?(?:\W*\b(?:{_SORRY})\b)+\W*(?:(?:{_IT_IS}) +)?", re.IGNORECASE
)
_UNIT = re.compile(r" \w+")
_BEFORE_A_DAY = re.compile(r"\b(?:on|the|il) $", re.IGNORECASE)
_ONE_AT_A_TIME = ("number", "date", "time", "money")
_RENAMES = re.compile(
    r"\W*(?i:(?:no|anzi|sorry|scusa)(?:,? +(?:it['’]?s|it is|è)|,)) +"
    r"(?!(?:Thank|Grazie)|(?:Th(?:at|is)s?|It|Nothing|Niente|Va bene)\b)"
    r"(?=(?:\d|[A-ZÀ-Þ][a-zß-ÿ])\S*(?: \S+){0,4}$|(?:\w+ ){1,3}(?P<street>\w+) \d+\w?$)"
)
_CLOSES = re.compile(r"\W*(?:(?:please|sorry|thanks|instead|grazie|scusa|per favore)\W*)?", re.IGNORECASE)


def type_of(bot: Bot, node: str, slot: str) -> str | None:
    return bot.nodes[node].ask[slot].type or bot.entities.type_of(slot)


def wording_of(bot: Bot, node: str, slot: str) -> str:
    """A question's name and its prompts."""
    return " ".join(
        [name_as_words(slot), *(saying.text or "" for saying in bot.nodes[node].ask[slot].prompt)]
    )


def answers(
    bot: Bot, form: Form, slots: Sequence[str], missing: Container[str], heard: Understanding, text: str
) -> dict[str, Any]:
    """Slots answer the questions of their name. Any other value goes to a question of its type."""
    questions = bot.nodes[form.node].ask
    heard = replace(heard, slots=heard.slots[:MAX_VALUES], entities=heard.entities[:MAX_VALUES])
    if "correct" in bot.file.repair:
        meant = [slot for slot in _affirmed(heard.slots, text) if slot.start >= _apology_ends(text)]
        heard = replace(heard, slots=tuple(meant), entities=_affirmed(heard.entities, text))
    types = {slot: type_of(bot, form.node, slot) for slot in slots}
    found: dict[str, list[Any]] = {}
    # A typed question takes only a value that resolved to its type: never "soonish" for a date.
    wanted = [value for value in heard.entities if value.entity and value.entity in types.values()]
    labelled = list(_labelled(types, wanted, text)) if "correct" in bot.file.repair else []
    tagged = labelled + [
        slot
        for slot in heard.slots
        if not any(_is_piece_of(slot, value) for value in wanted)
        and not any(overlap(slot, value) for value in labelled)
    ]
    named = [s for s in tagged if s.slot in types and types[s.slot] in (None, FREE_TEXT, s.entity)]
    values = [
        value
        for value in wanted
        if not any(overlap(slot, value) for slot in tagged if slot.slot != value.slot or slot in named)
    ]
    for value in heard.entities:
        # A bare "8" answers "What time?", whichever slot it looks like.
        if value.entity == types.get(form.asking) and text[value.start : value.end] == text.strip(" .!"):
            named, values = [], [value]
    for slot in named:
        found.setdefault(slot.slot, []).append(slot.value)
    for value in values:
        kindred = [slot for slot, kind in types.items() if kind and kind == value.entity]
        # The only question of the type takes it, also as a correction. Among several, the pending one does.
        takers = [form.asking, *(slot for slot in kindred if questions[slot].eager and slot in missing)]
        for taker in kindred if len(kindred) == 1 else takers:
            if taker in kindred and (taker not in found or questions[taker].many):
                found.setdefault(taker, []).append(value.value)
                break
    for value in wanted:
        # "From Monday to Friday" answers both of two open questions of its type.
        pair = [slot for slot, kind in types.items() if kind == value.entity and slot in missing]
        details = value.details or {}
        if len(pair) == 2 and "end" in details and details.get("grain") in _RANGE_GRAINS:
            found |= {pair[0]: [value.value], pair[1]: [details["end"]]}
    return {slot: every if questions[slot].many else every[0] for slot, every in found.items()}


def _affirmed(values: Sequence[Slot], text: str) -> tuple[Slot, ...]:
    """Saturday alone, of "not Friday, Saturday" and of "Friday, no wait, Saturday"."""
    return tuple(
        value
        for value, following in zip_longest(values, values[1:])
        if not _DENIES.search(text[max(0, value.start - MAX_NAME) : value.start])
        and not (value.entity in ("date", "time") and _RULED_OUT.match(text, value.end))
        and not (following and _takes_back(value, following, text))
    )


def _takes_back(value: Slot, following: Slot, text: str) -> bool:
    gap = text[value.end : following.start]
    if not value.entity or value.entity != following.entity or len(gap) > MAX_NAME:
        return False
    if gap.lower().endswith(" no ") and value.entity not in _ONE_AT_A_TIME:
        return False  # "Mushrooms, no onions" takes nothing back.
    starts = (0, unit.end()) if (unit := _UNIT.match(gap)) else (0,)  # "3 people, sorry, 4".
    return any(lead.fullmatch(gap, start) for lead in (_CORRECTS, _APOLOGISES) for start in starts)


def _labelled(types: Mapping[str, str | None], values: Sequence[Slot], text: str) -> Iterator[Slot]:
    """Values that stand beside their question's name, "3 adults" or "adults: 3", where several have their type."""
    kinds = list(types.values())
    slots = {
        name.removesuffix("s"): slot
        for slot, kind in types.items()
        if kinds.count(kind) > 1 and not is_filler(name := name_as_words(slot))
    }

    def beside(value: Slot, before: bool) -> str | None:
        near = text[max(0, value.start - MAX_NAME) : value.start] if before else text[value.end :][:MAX_NAME]
        word = (_NAME_BEFORE.search if before else _NAME_AFTER.match)(fold(near))
        slot = slots.get(word[1].removesuffix("s")) if word else None
        return slot if slot and types[slot] == value.entity else None

    # In "adults 2 kids 1" the first name tells on which side they all stand.
    before = next((side for value in values for side in (True, False) if beside(value, side)), False)
    return (replace(value, slot=slot) for value in values if (slot := beside(value, before)))


def _is_piece_of(slot: Slot, value: Slot) -> bool:
    """The 3 of "3 March" is no number of guests."""
    inside = value.start <= slot.start and slot.end <= value.end
    smaller = slot.end - slot.start < value.end - value.start
    return inside and smaller and slot.entity not in (None, value.entity)


def starts_correction(text: str) -> bool:
    return any(lead.match(text[:MAX_CORRECTION]) for lead in (_CORRECTS, _APOLOGISES))


def leads_correction(words: str) -> bool:
    """Whether they are nothing but the way into one: "no, make it"."""
    return len(words) < MAX_CORRECTION and any(lead.fullmatch(words) for lead in (_CORRECTS, _APOLOGISES))


def _apology_ends(text: str) -> int:
    """Where "Ann" starts in "sorry, Ann". A title such as "Sorry Seems to Be" is all answer."""
    match = _APOLOGISES.match(text[:MAX_CORRECTION])
    return match.end() if match and (match.end() == len(text) or set(match[0]) & set(",.!")) else 0


def only_apologises(text: str) -> bool:
    return starts_correction(text) and not _CORRECTS.match(text[:MAX_CORRECTION])


def correction(bot: Bot, form: Form, heard: Understanding, text: str) -> dict[str, Any]:
    """The latest answer of its type that "no, three" mends, even if the pending question could take it too."""
    questions = bot.nodes[form.node].ask
    latest = [slot for slot in reversed(form.answered) if slot in questions]
    if len(text) > MAX_CORRECTION or not latest:
        return {}
    if changed := _changed(bot, form, heard, text):
        return changed
    pending = form.stage == "asking" and form.asking in questions and type_of(bot, form.node, form.asking)
    # A bare apology is for the message before. Unless that gave a value of this type, "sorry, 4" is an answer.
    last = () if form.misses or form.digressions else latest[:1]
    affirmed, kinds = _affirmed(heard.entities, text), {type_of(bot, form.node, slot) for slot in questions}
    denied = {value.entity for value in heard.entities if value not in affirmed}
    for value in affirmed:
        lead = text[: value.start] if _CLOSES.fullmatch(text[value.end :]) else ""
        if value.entity in ("number", "time") and "date" in kinds and _BEFORE_A_DAY.search(lead):
            continue  # "Actually on 12" is no number of guests.
        is_plain = value.entity in denied or _CORRECTS.fullmatch(lead)
        if is_plain or _APOLOGISES.fullmatch(lead):
            for slot in last if value.entity == pending and not is_plain else latest:
                if type_of(bot, form.node, slot) == value.entity:
                    return {slot: [value.value] if questions[slot].many else value.value}
    # Any words could follow a "no", so an answer without a type needs plainer ones, or the look of a name.
    kind = type_of(bot, form.node, latest[0])
    may_be_name = kind is None and not any(value.entity in kinds for value in heard.entities)
    renames = _RENAMES.match(text) if may_be_name else None
    if renames and renames["street"] and is_filler(fold(renames["street"])):
        renames = None  # "Sorry, can you come at 8" ends as "via Po 8" does.
    meant = _MEANT.match(text) or renames
    if meant and kind in (None, FREE_TEXT):
        words = _words(latest[0], kind, text[meant.end() :])
        return {latest[0]: words} if words else {}
    return {}


def _changed(bot: Bot, form: Form, heard: Understanding, text: str) -> dict[str, Any]:
    """ "Change the pickup to Euston" names its question, whatever the tagger makes of "to"."""
    questions = bot.nodes[form.node].ask
    settled = [slot for slot in form.answered if slot in questions and not questions[slot].many]
    typed = [slot for slot in settled if type_of(bot, form.node, slot) not in (None, FREE_TEXT)]
    names = {name_as_words(slot): slot for slot in settled if slot not in typed}
    changed, rest = {}, heard.entities
    for change in _CHANGES.finditer(text):
        if (slot := names.get(fold(change[1]))) and (
            words := _words(slot, type_of(bot, form.node, slot), change[2])
        ):
            changed[slot] = words
            rest = tuple(value for value in rest if not change.start() <= value.start < change.end())
    return changed and changed | answers(bot, form, typed, (), replace(heard, slots=(), entities=rest), text)


def open_answer(slot: str, kind: str | None, message: Message, text: str) -> Any:
    """The answer to a question that takes any words, or None."""
    if kind is None and message.location:
        return message.location.model_dump()
    return _words(slot, kind, text)


def _words(slot: str, kind: str | None, text: str) -> str | None:
    if kind == FREE_TEXT:
        return text.strip() or None
    text = text[_apology_ends(text) :]
    span = bare_answer(text, slot) if kind is None else None
    return text[span[0] : span[1]] if span else None
