"""Find categories of places in what a user says they like: a sentence, a list, a table or an export."""

import re
import unicodedata
from collections import Counter

# Model-written, in English and Italian. Each is the whole of a word or phrase.
_WORDS = {
    "cafe": r"caf[eéè]s?|caff\w*|coffee\w*( (shop|bar)s?)?|espresso|cappuccino|teas?|tè|brunch",
    "fast_food": r"(fast|street)[ -]?food|(ham)?burgers?|kebabs?|sandwich\w*|panin\w+|piadin\w+|snacks?",
    "restaurant": r"restaurants?|ristorant\w|trattori\w|osteri\w|pizz\w+|sushi|food(ie)?|cibo|cooking|cuisine|"
    r"cucina\w*|dining|eat(ing)?|mangiare|lunch|pranz\w+|dinner|cena(re)?",
    "ice_cream": r"ice[ -]?creams?|gelat\w+",
    "bar": r"bars?|pubs?|beers?|birr\w+|wines?|vin[oi]|enotec\w+|cocktails?|aperitiv\w|drinks?|brewer\w+",
    "bakery": r"baker\w+|baking|bread|pastr\w+|cakes?|croissants?|chocolate|panetteri\w|pasticceri\w|dolci|"
    r"cioccolat\w+",
    "museum": r"museums?|muse[oi]|history|storia|science|scienz\w|archa?eolog\w+",
    "gallery": r"galler(y|ies|i\w)|(?<!martial )arts?|arte|paintings?|pittura|exhibitions?|mostre|"
    r"photography|fotografia|design",
    "theatre": r"theat(re|er)s?|teatr\w|opera|ballet(to)?|concert[soi]?|music(a|als?)?|jazz",
    "cinema": r"cinemas?|movies?|films?",
    "library": r"librar(y|ies)|bibliotec\w+|reading|lettura|leggere|studying|studiare",
    "bookshop": r"book[ -]?(shop|store)s?|books|libreri\w|libri|novels|romanzi|comics|fumetti|literature|letteratura",
    "park": r"parks?|parc(o|hi)|garden(s|ing)?|giardin\w+|natur[ea]|picnics?|hiking|escursion\w+|outdoors",
    "viewpoint": r"viewpoints?|views|panoram\w+|belvedere|sunsets?|tramont\w",
    "landmark": r"landmarks?|monument[soi]?|architecture|architettura|sight(s|seeing)|castles?|castell\w|statues?",
    "worship": r"church(es)?|chies\w|cathedrals?|cattedral\w|basilic(a|he)|temples?|mosques?|synagogues?|worship",
    "market": r"markets?|mercat\w+|antiques|antiquariato|vintage",
    "shopping": r"shopping|shops|negozi|fashion|moda|clothes|vestiti|malls?",
    "sport": r"sports?|gyms?|palestr\w|fitness|swimming|nuoto|piscin\w|running|corsa|football|soccer|calcio|"
    r"tennis|basket(ball)?|yoga|climbing|arrampicata|martial arts",
    "nightlife": r"night[ -]?(life|clubs?)|clubbing|discos?|discotec\w+|dancing|ballare|vita notturna",
}
_LIKE = r"(?:likes?d?|loves?|enjoys?|prefer|interest(?:s|ed|ing)?|into|fan|piac\w+|amo|adoro|preferisco|interess\w+)"
_TOKENS = {
    "hate": rf"(?:not?|never|\w+n['’]?t|non)(?: \w+){{0,2}}? {_LIKE}|dislikes?d?|hates?|avoid|can['’]?t stand|"
    r"odio|detesto|evit\w+|non sopporto",
    "no": r"not?|except|without|non|niente|tranne|senza|né",
    "like": rf"{_LIKE}|but|ma|però",
} | _WORDS
_TOKEN = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _TOKENS.items()) + r")\b"
    r"|(?P<comma>[,;\t|])|(?P<stop>[.!?](?:\s|$))"
)
_LINK = re.compile(r"https?://[^\s\"',;]+")
_REFUSED = re.compile(
    r"[ \"']*(?:[,;:=|\t]|-)[\s\"']*(?:no?|fals[eo]|0|-1|dislike|non mi piace)(?:[.,]0+)?[ \"']*(?:[,;|\t}]|$)"
)
"""What follows a category in a table or a mapping, as in `bars,no`."""
_ROW_REFUSED = re.compile(r"(?:^|[,;|\t])[ \"]*(?:no|fals[eo])[ \"]*[,;|\t](?! )")
"""The same, from a column before the category's. A 0 there may be a row's number."""
_SCORE = re.compile(r"(?m)[ \"']*[,;:=|\t][ \"']*(\d\d?(?:\.\d+)?)(?: ?/ ?(5|10))?[ \"']*(?:[,;|\t}]|$)")
"""A category's mark, as in `bars,2` or `bars: 2/5`."""
_SIGNS = {"like": 1, "hate": -1}


def read_interests(text: str, under: int = 1) -> tuple[dict[str, int], int]:
    """1 for each category that is liked and -1 for each that is not; and the sign of the last heading.

    `under` is the sign of the heading that the text continues, since a long list may come in several messages.
    """
    votes: Counter[str] = Counter()
    columns: list[int] = []
    lines = _LINK.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("_", " ").splitlines()
    scale = _scale(lines)
    for line in lines:
        tokens = [(token.lastgroup or "", token.end()) for token in _TOKEN.finditer(line)]
        signs = [_SIGNS[name] for name, _ in tokens if name in _SIGNS]
        if signs and not any(name in _WORDS for name, _ in tokens) and not re.search(r":[^\w:]*\w", line):
            # A heading. With both signs, it is that of a table with a column for each.
            under, columns = (1, signs) if len(set(signs)) > 1 else (signs[0], [])
        sign, negated, column = under, False, 0
        refused = len(_WORDS.keys() & {name for name, _ in tokens}) == 1 and _ROW_REFUSED.search(line)
        for name, end in tokens:
            if name not in _WORDS:
                # "I hate bars, pubs" reaches past a comma, and "no bars, museums" does not.
                sign, negated = (_SIGNS | {"stop": under}).get(name, sign), name == "no"
                column = min(column + (name == "comma"), len(columns) - 1)
            elif negated or refused or _REFUSED.match(line, end):
                votes[name] -= 1
            elif (mark := _SCORE.match(line, end)) and (best := int(mark[2] or scale)):
                share = float(mark[1]) / best
                votes[name] += (share > 0.6) - (share <= 0.4)
            else:
                votes[name] += columns[column] if columns else sign
    return {category: 1 if count > 0 else -1 for category, count in votes.items() if count}, under


def _scale(lines: list[str]) -> int:
    """5 or 10 if the categories have marks out of that. Ones and zeros, ranks in order and counts are none."""
    after = (_SCORE.match(line, token.end()) for line in lines for token in _TOKEN.finditer(line))
    marks = [float(mark[1]) for mark in after if mark]
    if marks == list(range(1, len(marks) + 1)) or not 1 < max(marks) <= 10:
        return 0
    return 5 if max(marks) <= 5 else 10
