"""Everyday English and Italian phrases that mean the same to every bot."""

import re
from collections.abc import Iterator

_CANCEL = re.compile(
    r"\W*(?:(?:no|oh|ok|okay|actually|please|sorry|just|wait|(?:hold|hang) on|i want to|i'd like to|let's"
    r"|anzi|scusa|aspetta|voglio)\W+){0,3}"
    r"(?:cancel|stop|quit|abort|never ?mind|forget(?: about)?|annulla(?:re)?|basta|lascia(?:mo)? (?:stare|perdere)"
    r"|non importa|ho cambiato idea|i(?:'ve| have)? changed my mind)"
    r"(?:\W+(?:it|that|this|please|thanks|thank you|tutto|grazie|per favore)){0,3}\W*",
    re.IGNORECASE,
)
_LEAD = re.compile(
    r"[\s,.]*(?:(?:oh|ok|okay|well|sure|yes|sì|allora|certo)[\s,.]+)?"
    r"(?:(?:my \w+ is|(?:i am|i['’]?m|we are|we['’]re)(?: (?:at|in|near))?|it(?: is|['’]?s)(?: for)?|call me"
    r"|at|in|near|from|to|under the name(?: of)?|(?:the )?name(?: is|['’]s)|i live (?:at|in|on)"
    r"|a nome(?: di)?|abito (?:a|in)"
    r"|mi chiamo|il mio \w+ è|(?:sono|siamo|mi trovo)(?: (?:a|in|al|alla|vicino a))?|da)\s+(?=\w))?",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"[\s,]+(?:please|thanks|thank you|if possible|as soon as possible|grazie|per favore|se possibile)\b",
    re.IGNORECASE,
)
_TAIL = re.compile(rf"(?:{_COURTESY.pattern})?[\s.!?]*$", re.IGNORECASE)
_WANTS_A_NAME = re.compile(
    r"(?:^|_)(?:(?:sur|first|last|full)?name|(?:cog)?nome|address|indirizzo)$", re.IGNORECASE
)
_BEFORE_A_NAME = re.compile(r"(?:[Pp]ut it under|[Uu]nder(?! the)|[Tt]his is|for) (?=\w)")
_AFTER_A_NAME = re.compile(
    r"[,.] (?:and (?:we|i|one)|we|i (?:am|have|need)|born|see you|abbiamo|siamo|nat[oa] il)\b", re.IGNORECASE
)
_ASKS = re.compile(
    r"\W*(?:(?:why|what|how|where|when) (?:do|does|is|are|can)|(?:do|can|could) you"
    r"|(?:is|are) there|avete|perch[eé]) \w",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(
    r"\W*(?:(?:sorry|um+|well|scusa)\W+)?(?:i['’]?m |i am |i have |i )?(?:really )?"
    r"(?:do ?n[o'’]?t (?:know|remember)|ca ?n[o'’]?t remember|not sure|no idea|dunno|idk"
    r"|(?:i['’]d )?rather not(?: say)?|thanks|hello"
    r"|non (?:lo |me lo |mi )?(?:so|saprei|ricordo)|non ne ho idea)(?: yet| ancora)?\W*",
    re.IGNORECASE,
)


def cancels(text: str) -> bool:
    """Whether the whole message is a wish to stop. "Cancel my order" is a request, and is not."""
    return len(text) < 100 and _CANCEL.fullmatch(text) is not None


def bare_answer(text: str, slot: str = "") -> tuple[int, int] | None:
    """Where the answer itself lies in "my name is Ada, thanks". None for a question, "no idea" or signs."""
    if _NO_ANSWER.fullmatch(text[:100]) or is_puzzled(text.lower()) or "?" in text:
        return None
    start = lead.end() if (lead := _LEAD.match(text)) else 0
    if _WANTS_A_NAME.search(slot):  # What is beside the point here may be the point of a complaint.
        if is_question(text):
            return None
        start = lead.end() if (lead := _BEFORE_A_NAME.match(text, start)) else start
        text = text[: more.start()] if (more := _AFTER_A_NAME.search(text, start)) else text
    end = tail.start() if (tail := _TAIL.search(text, max(start, len(text) - 40))) else len(text)
    return (start, end) if any(map(str.isalnum, text[start:end])) else None


def end_before_courtesy(text: str, end: int) -> int:
    """Where the words that end at `end` do so without a "please", or a piece of one."""
    found = _COURTESY.finditer(text, max(0, end - 30), end + 30)
    return next((match.start() for match in found if match.start() < end <= match.end()), end)


def is_question(text: str) -> bool:
    return "?" in text or _ASKS.match(text) is not None


_REFUSAL = re.compile(
    r"(?:\b(?:do ?n[o']?t|no longer|did ?n[o']?t|never) (?:really )?(?:(?:want|need|wish|mean)(?: you)? to|wanna)"
    r"|^\W*(?:(?:no|please|wait|actually)\W+)*(?:do ?n[o']?t|no need to)|\b(?:rather|like to) not"
    r"|\bnon (?:voglio|vorrei|desidero|intendo|volevo)(?: piu)?"
    r"|^\W*(?:(?:no|per favore|aspetta)\W+)*non(?= \w+[aei]re\b))"
    r" (?!forget|let|know|have|be|dimentic)(\w+)"
)
_FILLERS = frozenset(
    "a about also an and at but by for from how in instead near now of ok okay on or please same the then to what with"
    " ad al alla alle anche con da dal dalla di e fino il invece l la le lo ma o ora per poi se su verso".split()
)
_FOLLOW_UP = re.compile(
    r"\W*(?:(?:ok|okay|grazie|thanks)\W+)?(?:and|(?:what|how) about|same|e|invece)\b|.*\b(?:instead|invece)\W*$"
)
_THERE = re.compile(
    r"\b(from|to|near|in|around|da|a|per|verso) +(there|l[iìà]|l[ia]\u0300)(?!\w)", re.IGNORECASE
)
_PUZZLED = re.compile(r"(?:\W*\b(?:h+m+|huh|uh+m*|um+|e[hr]+m*|boh|mah|wait|what|why|cosa|perche)\b){1,4}\W*")
PLACE_CUES = frozenset("from to near in around at da dal dalla a al alla per verso".split())


def refused_word(folded: str) -> str | None:
    """What "I do not want to cancel" refuses to do."""
    return match[1] if (match := _REFUSAL.search(folded)) else None


def follows_up(folded: str) -> bool:
    """Whether a message is worded as going on from the last: "and tomorrow?", "what about Rome?"."""
    return _FOLLOW_UP.match(folded) is not None


def is_puzzled(folded: str) -> bool:
    """Whether a message is nothing but doubt, as "hmm what" is. Vectors put such short words next to "yes"."""
    return len(folded) < 40 and _PUZZLED.fullmatch(folded) is not None


def places_referred_to(text: str) -> Iterator[tuple[str, int, int]]:
    """The preposition of each "from there", and where "there" lies."""
    return ((match[1].lower(), *match.span(2)) for match in _THERE.finditer(text))


def is_filler(word: str) -> bool:
    return word in _FILLERS or not word.isalnum()
