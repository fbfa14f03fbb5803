"""Model-written English and Italian phrases that tell how a turn went. Both languages are always tried."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

MARKS = re.compile("[\u0300-\u036f'’`]")


def plain(text: str) -> str:
    """Lower case without accents or apostrophes, since people type `non è`, `non e'` and `non e` alike."""
    return MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def _cue(*phrases: str) -> Callable[[str], bool]:
    pattern = re.compile(rf"\b(?:{'|'.join(phrases)})\b")
    # Bots say the same things over and over.
    return lru_cache(maxsize=1 << 14)(lambda text: pattern.search(plain(text)) is not None)


sounds_like_fallback = _cue(
    r"i (?:still )?(?:did ?not|do ?not|didnt|dont|could ?not|couldnt|can ?not|cant)"
    r" (?:quite |really )?"
    r"(?:understand|get that|catch that|follow|help (?:you )?with (?:that|this)|answer that)",
    r"not (?:quite )?sure (?:i understand|i understood|what you (?:mean|want|are asking)|how to help)",
    r"(?:dont|do not) know (?:what you|how to (?:help|answer))|not trained|unable to (?:help|understand)",
    r"(?:you|please|try|to) (?:rephras|reword)(?:e|ing)",
    r"non (?:ti |l)?ho (?:ben )?(?:capito|compreso)|non (?:ti )?capisco|non sono sicur[oa] di aver capito",
    r"non (?:posso|so|riesco ad?) (?:come )?(?:aiutar|risponder|capir)\w+|riformula\w*",
)
sounds_angry = _cue(
    r"useless|stupid|idiot\w*|dumb|pathetic|ridiculous|nonsense|wtf|fuck\w*|bullshit|shut up|ugh+",
    r"(?:you|this|it) sucks?|waste of (?:my )?time|not help(?:ful|ing)|unhelpful|no help|i give up|forget it",
    r"(?:you are|youre|this is) (?:so |really |very )?(?:terrible|awful|horrible|bad|broken|annoying|a joke)",
    r"frustrat\w+|annoyed|fed up|(?:worst|bad|terrible) (?:bot|service|assistant)|wrong with you",
    r"inutile|stupid[oaie]|cretin[oa]|scem[oa]|incapace|ridicol[oa]|vergogna\w*|schifo|cazz\w+|vaffa\w*|uffa",
    r"perdita di tempo|non servi a|lascia (?:perdere|stare)|ci rinuncio|sono stuf[oa]",
    r"non mi (?:aiuti|stai aiutando)",
    r"(?:pessimo|peggior) (?:bot|servizio|assistente)|servizio pessimo|che palle",
)
corrects_the_bot = _cue(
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
)
asks_for_a_person = _cue(
    r"(?:talk|speak|chat|connect me|transfer me|put me through) (?:to|with) (?:an? |the |your |some )?"
    r"(?:real |live |actual )?(?:human|person|agent|operator|representative|manager|someone|somebody)",
    r"(?:want|need|get me|give me) (?:an? )(?:real |live |actual )?(?:human|operator|agent|representative)",
    r"(?:a real|a live|an actual) (?:person|agent|human) please",
    r"^(?:human|agent|operator|representative)(?: please)?\W*$",
    r"(?:parlare con|passami|mi passi|voglio|contattare) (?:un[oa]? ?|l ?)?"
    r"(?:operat(?:ore|rice)|persona|umano|essere umano|responsabile|consulente)",
    r"parlare con qualcuno|^operatore(?: per favore)?\W*$",
)
sounds_pleased = _cue(
    r"(?<!no )(?<!no, )(?:thanks?(?! for nothing)|thx|grazie(?! (?:per|di) niente))",
    r"perfect|awesome|sounds (?:good|great)|(?:that|it) (?:worked|helped)",
    r"perfetto|ottimo|risolto|gentilissim[oa]",
)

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
