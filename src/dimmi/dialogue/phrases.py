"""English and Italian phrases about the conversation itself. Most must be the whole message."""

import re
from functools import cache

from dimmi.nlu.words import fold

MAX_PHRASE = 100

RESERVATION = re.compile(
    r"\?|\b(?:but|wait|hold on|actually|unless|if|ma|però|aspetta|anzi|se)\b", re.IGNORECASE
)
_DENIAL = re.compile(r"\b(?:no|not|non|never|cancel|stop|annulla|change|cambia)\b|n.t\b", re.IGNORECASE)
_BEFORE = (
    "oh|ok|okay|no|sorry|please|wait|hey|hi|hello|so|just|actually|can you|could you|would you|will you|can we|could we"
    "|can i|let's|lets|i want to|i'd like to|i need to|scusa|scusi|ma|ciao|aspetta|per favore|puoi"
    "|potresti|puo|possiamo"
    "|voglio|vorrei"
)
_AFTER = "please|thanks|thank you|again|for me|here|now|grazie|per favore|per piacere"
_KIND = (
    "(?:an? |just an? )?(?:real |actual |live )?(?:human(?: being)?|person|real|robot|bot|chat ?bot|machine|computer|ai"
    "|program|automated(?: assistant| system)?|virtual assistant)"
)
_GENERE = (
    "(?:un |una |un'|uno )?(?:ver[oa] )?(?:essere umano|uman[oa]|persona|reale|robot|bot|chat ?bot|macchina|computer|ia"
    "|programma|intelligenza artificiale|operatore|assistente (?:virtuale|automatico))(?: ver[oa]| reale| umano)?"
)
_A_WHILE = r"(?:a|one|two|five|a few|a couple of|\d\d?) (?:sec(?:ond)?|moment|min(?:ute)?)s?"
_UN_PO = "un (?:attim(?:in)?o|momento|secondo|minuto)"
_HOLD_ON = (
    f"(?:hold|hang) on|brb|(?:wait|give me|gimme) {_A_WHILE}|just (?:a|one) (?:sec(?:ond)?|moment|min(?:ute)?)"
    "|let me (?:check|see|look|think|find|ask|try)(?: it| that)?"
    f"|(?:solo|dammi|mi dia) {_UN_PO}|un attim(?:in)?o|fammi (?:controllare|vedere|pensare)"
    f"|(?:aspett[ai]|{_UN_PO}) che (?:controllo|guardo|chiedo|cerco|provo|ci penso)"
)
_PAUSE = f"wait|(?:a|one|1) (?:sec(?:ond)?|moment|min(?:ute)?)|aspett[ai]|{_UN_PO}"
_PHRASES = {
    "repeat": "repeat(?: that| it| yourself| the question| what you said)?|say (?:that |it )?again"
    r"|come again|pardon(?: me)?|(?:what|huh|sorry|eh|come|cosa|scusa)\?"
    "|what did you (?:just )?say|what was that|one more time|i did(?:n't| not) (?:catch|hear) (?:that|you)"
    "|(?:me lo )?ripet(?:i|ere|imi|ilo|a|erlo)(?: la domanda)?|(?:che )?(?:cosa|come|che) hai detto|non ho sentito",
    "restart": "(?:start|begin) (?:all )?(?:over|again|afresh|from (?:scratch|the (?:beginning|start|top)))|restart"
    "|(?:restart|reset) (?:the |this |our )?(?:conversation|chat)|(?:ricominci(?:a|amo|are)|riparti(?:amo|re)?)"
    "(?: tutto)?(?: da ?capo| dall'inizio| da zero)?|da ?capo",
    "automated": "(?:are you|r u|is this|am i (?:talking|speaking|chatting) (?:to|with))"
    f"(?: really| actually)? {_KIND}(?: or (?:not|{_KIND}))?"
    f"|(?:tu )?(?:sei|(?:sto parlando|parlo) con) {_GENERE}(?: o (?:no|{_GENERE}))?",
    "give_up": r"(?:cancel|stop|forget|drop|annulla(?:re)?) (?:the|my|this|that|il|la|quest[oa]) \w+(?: \w+)?"
    r"|annulla(?:re)? l'\w+|i (?:do ?n[o']?t|no longer) (?:want|need) (?:[\w ]{1,30} any ?more|it|this|to continue)"
    r"|non (?:lo |la )?(?:voglio|mi serve|mi interessa) piu(?: \w+){0,3}|exit|esci|abbrechen|annuler|cancelar",
    "wait": rf"(?:(?:{_HOLD_ON}|{_PAUSE}|controllo)\W*){{1,3}}(?:sorry|scus[ai])?",
    "first": "(?:the |il |la )?(?:1|1st|first|former|prim[oa])(?: one)?",
    "second": "(?:the |il |la )?(?:2|2nd|second|latter|second[oa])(?: one)?",
    "third": "(?:the |il |la )?(?:3|3rd|third|terz[oa])(?: one)?",
    "neither": "no|(?:neither|none)(?: one| of (?:them|these|those))?|nessun[oa](?: de\\w+ due)?",
    "change": r"(?:change|edit|fix|cambia(?:re)?|modifica(?:re)?) [\w' ]+|[\w' ]+ (?:is wrong|e sbagliat[oa])",
    "nothing": "nothing(?: at all)?|leave it(?: as it is)?|niente|nulla",
    "yes": r"(?:(?:yes|yeah|yep|y|sure|ok|okay|right|correct|exactly|fine|perfect|good|confirm(?:ed)?|go ahead|do it"
    r"|(?:that(?:'?s| is)|it(?:'s| is)|its(?= ))(?: right| correct| fine)?|(?:sounds|looks|all) good"
    r"|si|certo|esatto|giusto|va bene|conferm[oa]|perfetto|d'accordo|procedi|vai)\W*){1,3}",
    "no": r"(?:(?:no|nope|n|nah|not (?:quite|really|right)|(?:that|it)(?:'?s| is) (?:wrong|not right)|wrong|incorrect"
    r"|(?:e )?sbagliato|non va bene|non proprio)\W*){1,3}",
}
_COURTESY = re.compile(r"(?<=\S)(?:[ ,]+(?:please|pls|thanks|thank you|grazie|per favore))?[ .!]*$")
_OPENS_WITH_PAUSE = re.compile(
    rf"\W*(?:(?:h+m+|um+|{_BEFORE})\W+){{0,2}}(?:(?:{_HOLD_ON})\b|(?!wait|aspett)(?:{_PAUSE})(?=[,.;!]))",
    re.IGNORECASE,
)
_DISCLOSES = re.compile(
    r"\b(?:(?i:autom[aá]t(?:ed|i\w+)|(?:chat|ro)?bot|virtu[ae]l\w*|artifici[ae]l\w*|digital assistant)|AI|IA|KI)\b"
)


def says(kind: str, text: str) -> bool:
    return len(text) < MAX_PHRASE and _pattern(kind).fullmatch(fold(text).replace("’", "'")) is not None


def pause_ends(text: str) -> int | None:
    """Where the wish for time ends, in a message that opens with one: "hold on, someone is at the door"."""
    match = _OPENS_WITH_PAUSE.match(text) if len(text) < MAX_PHRASE and "?" not in text else None
    return match.end() if match else None


def agrees(text: str) -> bool:
    """Whether a longer message starts with a yes, and does not take it back."""
    return says("yes", re.split(r"[,.;!]", text[:MAX_PHRASE])[0]) and not (
        RESERVATION.search(text) or _DENIAL.search(text)
    )


def without_courtesy(text: str) -> str:
    """ "Weekly, please." is "Weekly"."""
    return _COURTESY.sub("", text) if len(text) < MAX_PHRASE else text


def discloses(text: str) -> bool:
    """Whether a greeting already says that it comes from a machine."""
    return _DISCLOSES.search(text) is not None


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    # "No" and "can you" change the sense of a yes.
    before = "oh|scusa" if kind in ("yes", "no") else _BEFORE
    return re.compile(rf"\W*(?:(?:{before})\W+){{0,3}}(?:{_PHRASES[kind]})(?:\W*\b(?:{_AFTER})){{0,2}}\W*")
