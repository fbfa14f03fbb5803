"""Train with `--effort best`: take a larger encoder, tune it, and fit the usual heads over it."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence

from dimmi.errors import DimmiError
from dimmi.nlu.data import Context, Dataset, Example
from dimmi.nlu.encoder import ENGLISH, NONE, Pretrained, default_encoder, load_encoder
from dimmi.nlu.heads_fit import fit_heads
from dimmi.nlu.network import Network
from dimmi.nlu.samples import contexts_of
from dimmi.nlu.words import key_of, name_as_words

logger = logging.getLogger(__name__)

LARGER = {ENGLISH: "sentence-transformers/all-mpnet-base-v2"}
HOLD_EVERY = 5
MIN_HELD, ENOUGH_HELD = 40, 600


def fit_best(dataset: Dataset, intents: Sequence[str]) -> Network:
    usual = default_encoder(dataset.languages)
    name = dataset.encoder or LARGER.get(usual, usual)
    if name == NONE:
        raise DimmiError(
            "`effort: best` improves a pretrained encoder, and `encoder: none` asks for none. "
            "Remove one of the two (in bot.yml, or --effort and --encoder)."
        )
    examples, held = dataset.examples, _held_out(dataset.examples)
    if len(held) < MIN_HELD or len(intents) < 2:
        logger.info(
            "Using %s as it is: tuning needs %d examples in intents that have three or more, and two intents.",
            name,
            MIN_HELD * HOLD_EVERY,
        )
        return fit_heads(dataset, intents, load_encoder(name))
    from dimmi.nlu.best.tuning import tune  # Here, so that a bot too small to tune can do without JAX.

    rows = [
        (example, context)
        for example, context in zip(examples, contexts_of(examples), strict=True)
        if example.intent is not None and key_of(example.text) not in held
    ]
    rows += [(Example(name_as_words(intent), intent), Context()) for intent in intents]
    adapters = tune(Pretrained(name, {}), rows)
    return fit_heads(dataset, intents, Pretrained(name, adapters), {example.text for example, _ in rows})


def _held_out(examples: Sequence[Example]) -> set[str]:
    """The keys of some examples of each intent. Tuning never sees them, so they can set the confidence."""
    keys: dict[str, dict[str, None]] = defaultdict(dict)
    for example in examples:
        if example.intent is not None:
            keys[example.intent][key_of(example.text)] = None
    chance = random.Random(0)
    spare = [key for own in keys.values() if len(own) > 2 for key in chance.sample(list(own), len(own))]
    every = max(HOLD_EVERY, len(spare) // ENOUGH_HELD)
    return set(spare[every - 1 :: every])
