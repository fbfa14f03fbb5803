"""Italian words, in lower case and without accents or apostrophes, in the notation of `chart`."""

from dimmi.nlu.builtin.amounts import Duration
from dimmi.nlu.builtin.chart import Words, numbered

_MONTHS = "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre"

WORDS: Words = {
    # Small words
    "A": {1: "un, una"},
    "THE": "il, lo, la, l",
    "MY": "mio, mia, tuo, tua, suo, sua, nostro, nostra, al, alla, del, della, nel, nella",
    "AND": "e, ed",
    "OF": "di, d, del, della, dell",
    "FOR": "per, in, siamo, saremo",
    "IN": "in, a, ad, nel, entro, da, dal",
    "ON": "di, per, entro, ogni",
    "ON_THE": "per|entro il|l, fino al|all, il|del giorno, dal, dall, il|l ~SHORT_DATE",
    "AT": "alle|dalle ore?, ore, h, per|verso|entro|dopo|sono le ore?, prima delle,"
    " all ~una, verso|per|entro|e l ~una, l ~una ~PLUS|LESS",
    "FROM": "da, dal, dall, dalla",
    "FROM_THE": "dal, dall",
    "TO": "fino? a|ad|al|all|alla",
    "BETWEEN": "tra, fra",
    "STOP": "grazie, o, oppure, ma, con, se, va, di, del, a, che",
    # Numbers
    "NUM": {2: "un paio di|d?"},
    "DOUBTFUL_NUM": {1: "uno", 6: "sei"},
    "NONE": {0: "nessuno|nessuna ~STOP, nessun ~bambino|adulto|ospite"},
    "DOUBTFUL_ORD": {1: "primo, prima", 2: "secondo, seconda", 4: "quarto", 6: "sesto", 9: "nona"},
    "ORDINAL_SUFFIX": "°, º, ª, esimo, esima",
    "SCALE": {
        10: "decina",
        12: "dozzina, dozzine",
        100: "centinaio",
        1000: "mila, migliaio",
        10**6: "milione, milioni, mln",
        10**9: "miliardo, miliardi",
    },
    "FRACTION": {0.5: "mezzo, mezza, mezz", 0.25: "un quarto", 0.75: "tre|3 quarti"},
    "MINUS": "meno",
    "PERCENT": "percento, per cento",
    "COUNTED": "persone, ospiti, adulti, bambini, biglietti, posti, camere,"
    " stelle, punti, gradi, km, kg, volte",
    "RANKED": "classe, piano, posto, fila, opzione",
    # Money
    "CURRENCY": {"EUR": "euro"},
    "CURRENCY_NAME": {
        "EUR": "euro, euri",
        "$": "dollaro, dollari",
        "GBP": "sterlina, sterline",
        "CHF": "franco|franchi svizzero|svizzeri?",
        "JPY": "yen",
    },
    "CENTS": {"EUR": "centesimo, centesimi, cent"},
    # Durations
    "UNIT": {
        "second": "secondo, secondi, sec",
        "minute": "minuto, minuti, min",
        "hour": "ora, ore, oretta, orette, h",
        "day": "giorno, giorni, gg",
        "night": "notte, notti",
        "week": "settimana, settimane",
        "month": "mese, mesi",
        "year": "anno, anni",
    },
    "LENGTH": {
        Duration(0.5, "hour"): "una? mezzora|mezzoretta, una mezz ora|oretta",
        Duration(1, "hour"): "unora",
    },
    "HENCE": {1: "tra|fra circa?"},
    "AGO": {-1: "fa", 1: "da adesso|ora|oggi"},
    "TIME_WORD": "da adesso|ora|oggi",
    # Dates
    "RELATIVE_DAY": {
        -2: "altro ieri, altroieri, ieri l altro, avantieri",
        -1: "ieri",
        0: "oggi",
        1: "domani",
        2: "dopodomani, dopo domani",
    },
    "WEEKDAY": numbered("lunedi martedi mercoledi giovedi venerdi sabato domenica"),
    "DOUBTFUL_WEEKDAY": numbered("lun mar mer gio ven sab dom"),
    "MONTH": numbered(_MONTHS, 1),
    "DOUBTFUL_MONTH": numbered("gen feb mar apr mag giu lug ago set|sett ott nov dic", 1),
    "HOLIDAY": {
        (1, 1): "capodanno",
        (6, 1): "epifania",
        (14, 2): "san valentino",
        (15, 8): "ferragosto",
        (24, 12): "vigilia di natale",
        (25, 12): "natale",
    },
    "SHIFT": {
        -1: "scorso, scorsa",
        0: "questo, questa, quest, sto, sta",
        1: "prossimo, prossima, prossimi, prossime",
    },
    "SHIFT_AFTER": {
        -1: "scorso, scorsa, passato, passata",
        0: "corrente, in corso",
        1: "prossimo, prossima, che viene",
    },
    "RECENT": {-1: "ultimo, ultima, ultimi, ultime, scorsi, scorse"},
    "FINAL": {-1: "ultimo, ultima"},
    "GRAIN": {
        "week": "settimana",
        "weekend": "WEEKEND",
        "month": "mese",
        "quarter": "trimestre",
        "year": "anno",
    },
    "WEEKEND": {"weekend": "weekend, week -? end, fine -? settimana, finesettimana"},
    "QUARTER": "trimestre",
    "EDGE": {"first": "inizio", "last": "fine"},
    "END_OF_DATE": "STOP",
    # Times
    "NAMED_HOUR": {12: "mezzogiorno, mezzodi", 24: "mezzanotte"},
    "HOUR_WORD": {1: "una"},
    "THE_HOUR": "le, delle, sulle",
    "FROM_HOUR": "dalle ore?, dall",
    "TO_HOUR": "fino? alle|all|a ore?",
    "OCLOCK": "in punto",
    "MERIDIEM": {"am": "am, a . m .?", "pm": "pm, p . m .?", "night": "di notte"},
    "PLUS": {1: "e"},
    "LESS": {-1: "meno"},
    "PART": {
        "morning": "mattina, mattino, mattinata",
        "lunchtime": "ora di pranzo",
        "afternoon": "pomeriggio",
        "evening": "sera, serata",
        "night": "notte ~STOP, ~DAY notte",
    },
    "OF_PART": "di, del, della",
    "DATED_PART": {
        (-1, "night"): "scorsa notte, notte scorsa",
        (0, "morning"): "stamattina, stamani, stamane, questa|sta mattina",
        (0, "afternoon"): "questo pomeriggio",
        (0, "evening"): "stasera, questa|sta sera",
        (0, "night"): "stanotte, questa|sta notte",
        (1, "morning"): "domattina",
    },
    "HINT": {"morning": "colazione, sveglia, svegliami", "lunchtime": "pranzo", "evening": "cena, cenare"},
    "NOW": "adesso, ora, subito",
    # Words that only look like a mention. An IDIOM competes with mentions; a VETO strikes its word out.
    "IDIOM": "un secondo, ~aspetta|solo un minuto, ~buon|buona PART|HOLIDAY, ~buon|buona WEEKEND,"
    " ~babbo natale, ~a|per notte ~STOP, ~una|uno ~delle due, ~tutti|tutte ~e due, o meno,"
    " ~THE|MY prima ~possibile, ~al secondo ~STOP, che|quale ora, ~l|per|mezz ora,"
    " il? primo ~disponibile|libero|possibile",
    "VETO": "sei ~un|una|uno|tu|il|la|ora|secondo|stato|stata, set ~di, °|º ~c, ultimo|ultima ~UNIT ~OF",
    "NOT_A_NUMBER": "none, primi, prime, seconde, quarti, sesti, terzi",
}
