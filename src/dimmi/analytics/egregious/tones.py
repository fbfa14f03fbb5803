"""How displeased a message sounds, by its likeness to model-written English and Italian messages."""

from functools import cache

import numpy as np
import polars as pl

from dimmi.analytics.meanings import close_vectors, read_texts
from dimmi.nlu.arrays import Floats, unit
from dimmi.nlu.encoder import ENGLISH

TONES = {
    "angry": (
        "You are useless.|This is so frustrating.|What a stupid bot.|I am wasting my time here.|"
        "This is terrible service.|I hate this.|You are no help at all.|Stop it, this is annoying.",
        "Sei inutile.|Che nervi.|Che bot stupido.|Sto perdendo tempo.|Servizio pessimo.|Non mi aiuti per niente.",
    ),
    "correcting": (
        "That is not what I asked.|No, that is wrong.|You did not answer my question.|I already told you that.|"
        "You keep repeating yourself.|That has nothing to do with it.|Why are you saying that?|That is not true.",
        "Non è quello che ho chiesto.|No, è sbagliato.|Non hai risposto.|Te l'ho già detto.|Ti stai ripetendo.",
    ),
    "confused": (
        "What?|What do you mean?|I don't understand you.|That makes no sense.|What are you talking about?|Huh?",
        "Cosa?|Che vuoi dire?|Non ti capisco.|Non ha senso.|Di cosa stai parlando?",
    ),
    "pleased": (
        "Thank you, that helps.|Great, sounds good.|Perfect, that is what I needed.|That is interesting!|"
        "I love it.|Nice, I will try that.|Wonderful, thanks a lot.|Yes, that works for me.",
        "Grazie, mi sei stato utile.|Ottimo, va bene.|Perfetto, è quello che cercavo.|Interessante!|Mi piace.",
    ),
}


@cache
def tone_vectors(encoder: str, close: bool) -> Floats:
    """A row for each tone, to compare with the encoder's own vectors if `close`, or else with cheap ones."""
    rows = []
    for english, italian in TONES.values():
        texts = pl.Series((english if encoder == ENGLISH else f"{english}|{italian}").split("|"))
        vectors = close_vectors(texts, encoder) if close else read_texts(texts, encoder).vectors
        rows.append(vectors.mean(axis=0))
    return unit(np.array(rows))
