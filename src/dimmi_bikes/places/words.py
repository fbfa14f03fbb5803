"""The words of a place's name, and how well what a user typed fits them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from rapidfuzz.distance import OSA

TYPO = 1.0
"""The cost of one slip of the hand. The other costs of a match are fractions of it."""
_SYNONYM, _CONTEXT, _KIND_LEFT_OUT, WORD_LEFT_OUT = 0.05, 0.1, 0.2, 0.5

_FILLERS = frozenset(
    """the of at in on to from near by and please di del dello della dela dei degli delle dell da dal dalla dall
    il lo la le gli al alla allo all ai nel nella vicino presso davanti zona de du des les aux et d l""".split()
)
_WAYS = """
    via v street st str road rd rue r strada strasse calle; viale vle avenue ave av boulevard bd blvd bld
    corso cso c avenue; piazza pza pzza p square sq place pl plaza platz; piazzale ple square; largo lgo
    vicolo lane ln; ponte bridge pont; porta pta gate porte; faubourg fbg fg; quai; passage; impasse; drive dr
    san santa santo sant s st ste saint sainte sankt; bike bici"""
_VENUES = """
    stazione staz station stn gare transit
    train railway rail treni ferroviaria fs transit; metro metropolitana subway underground; fermata stop; bus; tram
    museo museum musee; parco park parc; giardino giardini garden gardens jardin park; teatro theatre theater
    chiesa church eglise basilica worship; duomo cattedrale cathedral cathedrale; palazzo palace palais
    mercato market marche marketplace; biblioteca library bibliotheque; cinema; galleria gallery galerie
    caffe cafe coffee; bar pub; ristorante restaurant ravintola; gelateria; hotel albergo hotelli; torre tower tour
    ospedale hospital hopital; universita university universite uni; scuola school ecole; stadio stadium stade
    aeroporto airport aerodrome; centro centre center downtown; city citta town; shop store negozio"""
_ALIKE = """
    centrale central main; castello castle chateau; reale reali royal; nazionale national; politecnico polytechnic
    municipio comune mairie; botanico botanic botanical botanique; egizio egyptian egypt
    ii 2 secondo; iv 4 quattro; xi 11; xviii 18; xx 20 venti; xxiv 24; xxv 25"""
VENUES = frozenset(re.findall(r"\w+", _VENUES))
KINDS = VENUES.union(re.findall(r"\w+", _WAYS))
"""Words that say what a place is, and not which."""
SYNONYMS: dict[str, set[str]] = defaultdict(set)
for _group in re.split("[;\n]", _WAYS + _VENUES + _ALIKE):
    for _word in _group.split():
        SYNONYMS[_word].update(_group.split())

_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def plain(text: str) -> str:
    """Without accents."""
    letters = unicodedata.normalize("NFKD", text)
    return text if text.isascii() else "".join(c for c in letters if not unicodedata.combining(c))


def words(text: str) -> list[str]:
    """Without case, accents, punctuation, articles and prepositions."""
    text = plain(text.casefold()).translate(_LETTERS).replace("'s", "s")
    text = re.sub(r"\b([pcvl])\.(zza|za|so|le|go|ta)\b", r"\1\2", text)
    found = re.findall(r"[^\W_]+", text)
    return [word for word in found if word not in _FILLERS] or found


def is_specific(word: str) -> bool:
    return len(word) > 1 and word not in KINDS and not word[0].isdigit()


def slips_allowed(word: str, typed: Sequence[str]) -> int:
    """A short word is one slip away from too many others, unless the rest of the name backs it."""
    backing = sum(len(other) for other in typed) - len(word)
    shortest = 3 if backing > 5 else 4 if backing else 5
    return 0 if word in KINDS or not word.isalpha() or len(word) < shortest else 1 if len(word) < 12 else 2


def regrouped(typed: list[str]) -> Iterator[list[str]]:
    """The words with one space fewer or one more, or without a mistyped article."""
    for i, word in enumerate(typed):
        if i:
            yield [*typed[: i - 1], typed[i - 1] + word, *typed[i + 1 :]]
        if (
            len(typed) > 2
            and word.isalpha()
            and word not in KINDS
            and any(OSA.distance(word, other) == 1 for other in _FILLERS)
        ):
            yield typed[:i] + typed[i + 1 :]
        for cut in range(2, min(len(word) - 1, 16)):
            yield [*typed[:i], *words(f"{word[:cut]} {word[cut:]}"), *typed[i + 1 :]]


def spellings(word: str, cost: float = 0) -> dict[str, float]:
    """The words that mean the same, each with its cost."""
    return dict.fromkeys(SYNONYMS.get(word, ()), cost + _SYNONYM) | {word: cost}


def _other_kind(word: str, options: Mapping[str, float]) -> bool:
    """Any street may be called "street", but Via Castello is not Piazza Castello, nor a bike station a "gare"."""
    return word in ("street", "station", "stazione") and options[word] > 0


def mismatch(
    typed: Sequence[Mapping[str, float]], name: Sequence[str], context: Collection[str], famous: bool
) -> float | None:
    """The cost of taking the typed words, each given as its spellings, for a name. None if they are another's.

    Every typed word must be in the name or in its context (its kind and street). Part of a name is enough:
    half of it if spelled right, or less for a famous place.
    """
    left, cost, slipped = list(name), 0.0, False
    for options in typed:
        if found := [word for word in left if word in options]:
            left.remove(word := min(found, key=options.__getitem__))
            cost += options[word]
            slipped |= options[word] >= TYPO
        elif costs := [
            options[word] for word in context if word in options and not _other_kind(word, options)
        ]:
            cost += min(costs) + _CONTEXT
        else:
            return None
    missing = sum(map(is_specific, left))
    given = sum(map(is_specific, name)) - missing
    allowed = given + 2 * (not slipped) if famous else given * (not slipped)
    if left and (not given or missing > allowed or (missing and len("".join(name)) - len("".join(left)) < 4)):
        return None
    return cost + missing * WORD_LEFT_OUT + (len(left) - missing) * _KIND_LEFT_OUT


_NUMBER = (
    r"(?:(?:n|no|nr|numero|number|civico)[.°º]?\s*)?(\d{1,4})(?:-\d+)?(?:[ /]?(bis|ter|[a-z])(?![\w.']))?"
)


def house_numbers(text: str) -> list[tuple[str, int, str]]:
    """Each way to read the text as a street, a number and the number's letter."""
    text = text.casefold().strip(" .,?!")
    after = re.fullmatch(rf"(.*?\D)[ ,]*\b{_NUMBER}(?: [a-z]? ?\d+)?", text)
    # In "5 v roma" the letter is the street's.
    before = (re.fullmatch(rf"(?:at |al )?{number}[ ,]+(.+)", text) for number in (_NUMBER, r"(\d{1,4})()"))
    readings = [(after[1], int(after[2]), after[3] or "")] if after else []
    readings += [(found[3], int(found[1]), found[2] or "") for found in before if found]
    return list(dict.fromkeys(readings))
