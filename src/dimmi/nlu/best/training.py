"""Train with `--effort best`: take a larger encoder, tune it, and fit the usual heads over it."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence

from dimmi.errors import DimmiError
from dimmi.nlu.best.tuning import tune
from dimmi.nlu.data import Context, Dataset, Example
from dimmi.nlu.encoder import ENGLISH, NONE, Pretrained, default_encoder, load_encoder
from dimmi.nlu.heads_fit import fit_heads
from dimmi.nlu.network import Network
from dimmi.nlu.samples import contexts_of, swap_values
from dimmi.nlu.words import key_of, name_as_words

log = logging.getLogger(__name__)

LARGER = {ENGLISH: "sentence-transformers/all-mpnet-base-v2"}
HELD_SHARE = 0.2
MIN_HELD, MAX_HELD = 40, 600


def fit_best(dataset: Dataset, intents: Sequence[str]) -> Network:
    usual = default_encoder(dataset.languages)
    name = dataset.encoder or LARGER.get(usual, usual)
    if name == NONE:
        raise DimmiError(
            "The effort `best` tunes a pretrained encoder, but `encoder` is `none`. Remove one of the two settings."
        )
    examples, held = dataset.examples, _held_out(dataset.examples)
    if len(held) < MIN_HELD:
        return fit_heads(dataset, intents, load_encoder(name))
    contexts = contexts_of(examples)
    rows = [
        (example, contexts[number])
        for number, example in (*enumerate(examples), *swap_values(examples, dataset.entities))
        if example.intent and key_of(examples[number].text) not in held
    ]
    rows += [(Example(name_as_words(intent), intent), Context()) for intent in intents]
    adapters = tune(Pretrained(name, {}), rows)
    tuned_on = {example.text for example in examples if key_of(example.text) not in held}
    return fit_heads(dataset, intents, Pretrained(name, adapters), tuned_on)


def _held_out(examples: Sequence[Example]) -> set[str]:
    """The keys of some examples of each intent, which tuning never sees, so that they can set the confidence."""
    keys: dict[str, dict[str, None]] = defaultdict(dict)
    for example in examples:
        if example.intent:
            keys[example.intent][key_of(example.text)] = None
    chance, share = random.Random(0), min(HELD_SHARE, MAX_HELD / sum(map(len, keys.values())))
    return {key for own in keys.values() for key in chance.sample(list(own), round(share * len(own)))}
