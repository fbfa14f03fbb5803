"""Train a model from a data set."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import accumulate, product

from dimmi.nlu import builtin
from dimmi.nlu.blas import one_thread
from dimmi.nlu.data import Dataset, Entities
from dimmi.nlu.encoder import Encoder, Remembering, default_encoder, load_encoder
from dimmi.nlu.entities import ValueList
from dimmi.nlu.facts import Facts
from dimmi.nlu.heads_fit import fit_heads
from dimmi.nlu.languages import Languages
from dimmi.nlu.model import Model
from dimmi.nlu.network import Network
from dimmi.nlu.samples import background, has_dialogues
from dimmi.nlu.words import key_of, split_words

REMEMBERED = 400_000
"""The characters of examples whose encodings are kept between trainings, which take about 300 MB."""


@one_thread()
def learn(dataset: Dataset, encoder: Encoder | None = None) -> Model:
    examples = dataset.examples
    words = [split_words(example.text) for example in examples]
    intents = tuple(sorted({example.intent for example in examples if example.intent is not None}))
    dataset = replace(dataset, entities=_with_marked_values(dataset))
    by_language = {code: [split_words(text) for text in background([code])] for code in dataset.languages}
    for example, sentence in zip(examples, words, strict=True):
        by_language[example.language or dataset.languages[0]].append(sentence)
    facts = replace(Facts.of(examples, words), within=_marked_within(dataset))
    network = _network(dataset, intents, encoder) if intents else None
    return Model(
        intents, dataset.entities, Languages.of(by_language), facts, network, has_dialogues(examples)
    )


def learner_of_parts(dataset: Dataset) -> Callable[[Dataset], Model]:
    """`learn` for several parts of one data set. The default network then encodes each example once."""
    if dataset.network or dataset.effort == "best":
        return learn
    texts = list(
        dict.fromkeys([*background(dataset.languages), *(example.text for example in dataset.examples)])
    )
    fitting = sum(total <= REMEMBERED for total in accumulate(map(len, texts)))
    return partial(learn, encoder=Remembering(_encoder_of(dataset), texts[:fitting]))


def _encoder_of(dataset: Dataset) -> Encoder:
    return load_encoder(dataset.encoder or default_encoder(dataset.languages))


def _network(dataset: Dataset, intents: Sequence[str], encoder: Encoder | None) -> Network:
    if dataset.network:
        from dimmi.nlu.thesis.training import fit_thesis

        return fit_thesis(dataset, intents)
    if dataset.effort == "best":
        from dimmi.nlu.best.training import fit_best

        return fit_best(dataset, intents)
    return fit_heads(dataset, intents, encoder or _encoder_of(dataset))


def _marked_within(dataset: Dataset) -> dict[str, list[str]]:
    within: dict[str, set[str]] = {}
    types, now = dataset.entities.types, datetime.now(UTC)
    for example in dataset.examples if set(types.values()) & set(builtin.ENTITIES) else ():
        if example.slots:
            mentions = builtin.find(example.text, example.language or dataset.languages[0], now)
            for slot, found in product(example.slots, mentions):
                if (
                    found.start <= slot.start
                    and slot.end <= found.end
                    and found.entity != types.get(slot.slot)
                ):
                    within.setdefault(slot.slot, set()).add(found.entity)
    return {slot: sorted(kinds) for slot, kinds in within.items()}


def _with_marked_values(dataset: Dataset) -> Entities:
    """A value that an example marks belongs to its slot's list."""
    entities = dataset.entities
    lists = {name: dict(values) for name, values in entities.lists.items()}
    marked = {entities.type_of(slot.slot) for example in dataset.examples for slot in example.slots}
    known = {
        name: dict(ValueList(lists[name]).phrases.entries) for name in lists if lists[name] and name in marked
    }
    for example in dataset.examples:
        for slot in example.slots:
            name, written = entities.type_of(slot.slot), example.text[slot.start : slot.end]
            if name in known and key_of(written) not in known[name]:
                value = known[name].get(key_of(str(slot.value)), str(slot.value))
                lists[name][value] = (*lists[name].get(value, ()), written)
                known[name][key_of(written)] = value
    return replace(entities, lists=lists)
