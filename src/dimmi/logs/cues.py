"""Model-written English and Italian phrases that tell how a turn went. Both languages are always tried."""

import re
import unicodedata
from functools import lru_cache

import polars as pl

MARKS = re.compile("[\u0300-\u036f'’`]")


def plain(text: str) -> str:
    """Lower case without accents or apostrophes, since people type `non è`, `non e'` and `non e` alike."""
    return MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def plain_column(texts: pl.Expr) -> pl.Expr:
    """`plain` for a whole column."""
    # Normalising is the slow part, and ASCII needs none.
    accented = pl.when(texts.str.len_bytes() > texts.str.len_chars()).then(texts).str.normalize("NFKD")
    return pl.coalesce(accented, texts).str.to_lowercase().str.replace_all(MARKS.pattern, "")


class Cue:
    """Phrases that mean one thing. They have no look-around, which Polars cannot run."""

    def __init__(self, *phrases: str) -> None:
        self.pattern = "|".join(phrases)

    def __call__(self, text: str) -> bool:
        return _found(rf"\b(?:{self.pattern})\b", text)

    def found(self, plain_texts: pl.Expr) -> pl.Expr:
        # A Unicode word boundary would send every text that is not ASCII to a far slower engine.
        return plain_texts.str.contains(rf"(?-u:\b)(?:{self.pattern})(?:(?-u:\b)|$)")


@lru_cache(maxsize=1 << 14)  # Bots say the same things over and over.
def _found(pattern: str, text: str) -> bool:
    return re.search(pattern, plain(text)) is not None


FALLBACK = Cue(
    r"i (?:still )?(?:did ?not|do ?not|didnt|dont|could ?not|couldnt|can ?not|cant)"
    r" (?:quite |really )?"
    r"(?:understand|get that|catch that|follow|help (?:you )?with (?:that|this)|answer that)",
    r"not (?:quite )?sure (?:i understand|i understood|what you (?:mean|want|are asking)|how to help)",
    r"(?:dont|do not) know (?:what you|how to (?:help|answer))|not trained|unable to (?:help|understand)",
    r"(?:you|please|try|to) (?:rephras|reword)(?:e|ing)",
    r"non (?:ti |l)?ho (?:ben )?(?:capito|compreso)|non (?:ti )?capisco|non sono sicur[oa] di aver capito",
    r"non (?:posso|so|riesco ad?) (?:come )?(?:aiutar|risponder|capir)\w+|riformula\w*",
)
REFUSAL = Cue(
    r"i (?:cant|can ?not|am unable to|am not able to) (?:help|assist|provide|answer|do that|access|share)",
    r"im (?:unable|not able) to (?:help|assist|provide|answer|do that|access|share)|as an ai",
    r"i (?:dont|do not) have (?:access|(?:that|this|any|enough) information|the ability)",
    r"(?:outside|beyond) (?:of )?my (?:scope|capabilities|knowledge)",
    r"non (?:posso|sono in grado di) (?:aiutar|fornir|risponder|acceder|assister|farl)\w+",
    r"non (?:ho|dispongo di) (?:accesso|quest[ae] informazion[ei]|informazioni)",
)
APOLOGY = Cue(r"sorry|apolog\w+|unfortunately|my (?:mistake|bad)|scus\w+|mi (?:di)?spiace|purtroppo")
ANGER = Cue(
    r"useless|stupid|idiot\w*|dumb|pathetic|ridiculous|nonsense|wtf|fuck\w*|bullshit|shut up|ugh+",
    r"(?:you|this|it) sucks?|waste of (?:my )?time|not help(?:ful|ing)|unhelpful|no help|i give up|forget it",
    r"(?:you are|youre|this is) (?:so |really |very )?(?:terrible|awful|horrible|bad|broken|annoying|a joke)",
    r"frustrat\w+|annoyed|fed up|(?:worst|bad|terrible) (?:bot|service|assistant)|wrong with you",
    r"inutile|stupid[oaie]|cretin[oa]|scem[oa]|incapace|ridicol[oa]|vergogna\w*|schifo|cazz\w+|vaffa\w*|uffa",
    r"perdita di tempo|non servi a|lascia (?:perdere|stare)|ci rinuncio|sono stuf[oa]",
    r"non mi (?:aiuti|stai aiutando)",
    r"(?:pessimo|peggior) (?:bot|servizio|assistente)|servizio pessimo|che palle",
)
CORRECTION = Cue(
    r"not what i (?:asked|said|meant|want\w*|need\w*|am looking|was looking)",
    r"i (?:already|just) (?:said|told|asked)|i (?:said|told you|asked (?:for|you))|i didnt (?:ask|say)",
    r"you (?:do not|dont|did not|didnt|are not|arent) (?:understand|listen|answer|get it)\w*",
    r"youre not (?:listening|answering|understanding|making)|you (?:already|just) (?:said|asked|told)",
    r"(?:thats|that is|this is|youre|you are) (?:wrong|incorrect|not (?:right|correct|true|an?))",
    r"makes? no sense|(?:doesnt|does not) make (?:any )?sense|what are you talking about|stop repeating",
    r"non (?:mi )?(?:capisci|hai capito|ascolti|hai risposto)",
    r"(?:te )?l? ?ho (?:gia|appena) (?:detto|chiesto|scritto)",
    r"non e (?:quello|cio) che|non ho (?:chiesto|detto)|hai sbagliato|non ha senso",
    r"(?:cosa|che) c ?entra",
    r"(?:that|this|it) (?:isnt|is not) (?:an?|what|even)|(?:its|thats) not (?:an?|what|even)|^wrong|wrong again",
    r"none of (?:those|these|them)|(?:didnt|did not|doesnt|does not) (?:answer|help)|answer (?:me|my question)",
    r"why (?:do|are|did) you (?:keep|repeat|say|ask)\w*|you keep|(?:youre|you are) repeating|same (?:thing|answer)",
    r"nessun[oa] di quest[ie]|continui a (?:ripeter|dir|chieder)\w+|^(?:e )?sbagliato|rispondi(?:mi| alla)",
)
CONFUSION = Cue(
    r"^(?:what|wh?at+|wut|huh|eh|sorry|pardon|excuse me|cosa|che|come|scusa|prego)\s*\?[?!\s]*$|^(?:what|huh)$",
    r"what do (?:you|u) mean|what (?:does|is) that (?:supposed to )?mean",
    r"what is going on|are (?:you|u) (?:ok|okay|there)",
    r"i (?:dont|do not|didnt|cant) (?:real+y |quite )?(?:understand|get (?:it|you)|follow)|(?:im|i am) confused",
    r"(?:cosa|che) (?:vuoi dire|intendi|stai dicendo|dici)|in che senso|non (?:ti )?(?:capisco|ho capito|seguo)",
)
OBJECTION = Cue(
    r"^(?:no|nope|nah|not|but|actually|ma|pero|non|veramente)|^(?:ok|okay|yes|yeah|si)\W+(?:but|ma)",
    r"i (?:dont|do not) (?:like|want|need)|something (?:else|different)|instead|non (?:mi piace|voglio)|invece",
)
PERSON = Cue(
    r"(?:talk|speak|chat|connect me|transfer me|put me through) (?:to|with) (?:an? |the |your |some )?"
    r"(?:real |live |actual )?(?:human|person|agent|operator|representative|manager|someone|somebody)",
    r"(?:want|need|get me|give me) (?:an? )(?:real |live |actual )?(?:human|operator|agent|representative)",
    r"(?:a real|a live|an actual) (?:person|agent|human) please",
    r"^(?:human|agent|operator|representative)(?: please)?\W*$",
    r"(?:parlare con|passami|mi passi|voglio|contattare) (?:un[oa]? ?|l ?)?"
    r"(?:operat(?:ore|rice)|persona|umano|essere umano|responsabile|consulente)",
    r"parlare con qualcuno|^operatore(?: per favore)?\W*$",
)
_THANKS = Cue(
    r"thanks?|thx|grazie|perfect|awesome|sounds (?:good|great)|(?:that|it) (?:worked|helped)",
    r"perfetto|ottimo|risolto|gentilissim[oa]",
)
_NO_THANKS = Cue(r"no,? (?:thanks?|thx|grazie)|thanks for nothing|grazie (?:per|di) niente")
FAREWELL = Cue(
    r"(?:good ?)?bye|see you|have a (?:good|nice|great)|thats (?:all|it)|arrivederci|a presto|buona (?:giornata|serata)"
)


def pleased(plain_texts: pl.Expr) -> pl.Expr:
    return _THANKS.found(plain_texts) & ~_NO_THANKS.found(plain_texts)


FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be but by can could do does for from have hello hey hi how
        i id im in is it its just like me more my need no not of ok okay on one or please should so some
        something thank thanks that thats the there this to want was we what whats will with would yes
        you your ad al alla che ci ciao come con cosa da dei del della di e ed favore gli grazie ha ho
        il io la le lo ma mi mia mio nel non o per piu posso puoi questo se si sono su ti tu un una uno
        voglio vorrei""",
    )
)
"""Words that two requests can share without being about the same thing."""
