"""English words, in lower case and without apostrophes, in the notation of `chart`."""

from dimmi.nlu.builtin.chart import Words, numbered

WORDS: Words = {
    # Small words
    "A": {1: "a, an"},
    "THE": "the",
    "MY": "my, your, our, his, her, their",
    "AND": "and, &",
    "OF": "of",
    "FOR": "for",
    "IN": "in, during, since, until, till, by, for, early, late, mid",
    "ON": "on, by, until, till, before, after, since, for, from, every",
    "AT": "at, @, at about|around, until, till",
    "FROM": "from",
    "THROUGH": "to, till, til, until, through, thru",
    "BETWEEN": "between",
    "MORE": "more, extra, whole, full",
    "STOP": "please|pls|thanks|or|but|with|if|then|when|so|because|instead|too|also|as|now,"
    " is|was|will|would|can|works|should|i|we|it|that",
    # Numbers
    "NUM": {2: "a? couple of, a couple"},
    "NONE": {0: "none, nobody, nil, no ~COUNTED"},
    "DOUBTFUL_ORD": {1: "first", 2: "second"},
    "ORDINAL_SUFFIX": "st, nd, rd, th",
    "SCALE": {12: "dozen", 100: "hundred", 1000: "thousand, grand", 10**6: "million", 10**9: "billion"},
    "FRACTION": {0.5: "a? half", 0.25: "a? quarter", 0.75: "three quarters"},
    "MINUS": "minus, negative",
    "PERCENT": "percent, per cent, pct",
    "COUNTED": "people|persons|guests|adults|kids|children|tickets|seats|rooms|stars|points|times,"
    " degrees|miles|km|mph|kg, of us",
    "RANKED": "class, floor, place, row, option",
    "STREET": "street, st, road, rd, avenue, ave, lane, drive, boulevard, blvd, square, way",
    # Money
    "CURRENCY_NAME": {
        "$": "dollar, dollars, buck, bucks",
        "USD": "us|american dollar|dollars",
        "EUR": "euro, euros",
        "GBP": "pound, pounds, quid, pounds sterling",
        "JPY": "yen",
        "CHF": "swiss? francs",
        "INR": "rupee, rupees",
        "CAD": "canadian dollar|dollars",
        "AUD": "australian dollar|dollars",
    },
    "CENTS": {"": "cent, cents", "GBP": "pence"},
    # Durations
    "UNIT": {
        "second": "second, seconds, sec, secs",
        "minute": "minute, minutes, min, mins",
        "hour": "hour, hours, hr, hrs, h",
        "day": "day, days",
        "night": "night, nights",
        "week": "week, weeks, wk, wks",
        "fortnight": "fortnight",
        "month": "month, months",
        "year": "year, years, yr, yrs",
    },
    "HENCE": {1: "in, in about|around|another"},
    "AGO": {-1: "ago", 1: "from now|today"},
    "TIME_WORD": "s? time, from now|today",
    # Dates
    "RELATIVE_DAY": {
        -2: "day before yesterday",
        -1: "yesterday",
        0: "today, todays",
        1: "tomorrow, tomorrows, tommorow, tomorow, tommorrow, tmrw, tmr",
        2: "day after tomorrow",
    },
    "WEEKDAY": numbered(
        "monday|mondays tuesday|tuesdays|tue|tues wednesday|wednesdays|weds thursday|thursdays|thu|thur|thurs"
        " friday|fridays|fri saturday|saturdays sunday|sundays"
    ),
    "DOUBTFUL_WEEKDAY": {0: "mon", 2: "wed", 5: "sat", 6: "sun"},
    "MONTH": {1: "january", 2: "february", 4: "april", 6: "june", 7: "july", 8: "august"}
    | {9: "september", 10: "october", 11: "november", 12: "december"},
    "DOUBTFUL_MONTH": numbered("jan feb mar|march apr may jun jul aug sep|sept oct nov dec", 1),
    "HOLIDAY": {
        (1, 1): "new year|years s? day",
        (14, 2): "valentine|valentines s? day",
        (31, 10): "halloween",
        (24, 12): "christmas|xmas eve",
        (25, 12): "christmas|xmas day?",
        (31, 12): "new year|years s? eve",
    },
    "SHIFT": {-1: "last, previous, this past", 0: "this, current, this? coming|upcoming", 1: "next"},
    "RECENT": {-1: "past"},
    "FINAL": {-1: "last"},
    "GRAIN": {
        "week": "week",
        "weekend": "weekend, week -? end",
        "month": "month",
        "quarter": "quarter",
        "year": "year",
    },
    "WEEKEND": {"weekend": "weekend"},
    "QUARTER": "quarter",
    "EDGE": {"first": "start|beginning ~of, first day ~of", "last": "end ~of, last day ~of"},
    # Times
    "NAMED_HOUR": {
        12: "noon, noontime, midday, 12|12:00|twelve noon",
        24: "midnight, 12|12:00|twelve midnight",
    },
    "OCLOCK": 'o "? clock, oclock',
    "THE_HOUR": "after, before",
    "MERIDIEM": {"am": "am, a .? m, a . m .", "pm": "pm, p .? m, p . m .", "night": "at night"},
    "PAST": {1: "past"},
    "SHORT_OF": "to, till, before",
    "HALF": "half",
    "PART": {
        "morning": "morning, mornings",
        "lunchtime": "lunchtime, lunch time",
        "afternoon": "afternoon, afternoons",
        "evening": "evening, evenings",
        "night": "night ~STOP, ~DAY night",
    },
    "OF_PART": "in the",
    "DATED_PART": {
        (-1, "night"): "last night",
        (0, "morning"): "this morning",
        (0, "afternoon"): "this afternoon",
        (0, "evening"): "this evening, tonight, tonite",
    },
    "HINT": {"morning": "breakfast, wake, alarm", "lunchtime": "lunch", "evening": "dinner, supper"},
    "NOW": "right? now, asap, immediately",
    # Words that only look like a mention. An IDIOM competes with mentions; a VETO strikes its word out.
    "POINTER": "the, this, that, which, what, a, an, another, any, some, no, each, every, either, MY",
    "IDIOM": "~POINTER one, ~POINTER ~OTHER|SHIFT|NTH ~OTHER? one ~STOP, ~NTH|SHIFT|other one,"
    " ~find|nice|good|great|cheap|cheaper|new|different one ~STOP,"
    " ~at? one ~of|point, ~just? one ~moment|sec, one ~-? ~way, one more ~thing|time|question,"
    " one day ~i|we, a|one second|sec, a few|lot|bit,"
    " the? first ~available|free|possible, ~wait|just|on a|one minute|min,"
    " ~good|nice|great morning|afternoon|evening|night, ~merry|happy HOLIDAY,"
    " ~once|twice|times|MONEY|UNIT A UNIT, ~per night ~STOP, none ~of",
    "VETO": "may ~be|have|not|need|also, pound|pounds ~of, last ~week|weekend|month ~of",
    "NOT_A_NUMBER": "o, oh, hundreds, thousands, millions, billions, ones, zeros, thirds, fifths, tens",
}
