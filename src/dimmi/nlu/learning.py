"""Train a model from a data set."""

from collections.abc import Sequence
from dataclasses import replace

from dimmi.nlu.blas import one_thread
from dimmi.nlu.data import Dataset, Entities
from dimmi.nlu.encoder import default_encoder, load_encoder
from dimmi.nlu.entities import Recogniser
from dimmi.nlu.facts import Facts
from dimmi.nlu.heads_fit import fit_heads
from dimmi.nlu.languages import Languages
from dimmi.nlu.model import Model
from dimmi.nlu.network import Network
from dimmi.nlu.samples import background, has_dialogues
from dimmi.nlu.words import key_of, split_words


@one_thread()
def learn(dataset: Dataset) -> Model:
    examples = dataset.examples
    words = [split_words(example.text) for example in examples]
    intents = tuple(sorted({example.intent for example in examples if example.intent is not None}))
    dataset = replace(dataset, entities=_with_marked_values(dataset))
    by_language = {code: [split_words(text) for text in background([code])] for code in dataset.languages}
    for example, sentence in zip(examples, words, strict=True):
        by_language[example.language or dataset.languages[0]].append(sentence)
    facts = Facts.of(examples, words)
    network = _network(dataset, intents) if intents else None
    return Model(
        intents, dataset.entities, Languages.of(by_language), facts, network, has_dialogues(examples)
    )


def _network(dataset: Dataset, intents: Sequence[str]) -> Network:
    if dataset.network:
        from dimmi.nlu.thesis.training import fit_thesis

        return fit_thesis(dataset, intents)
    if dataset.effort == "best":
        from dimmi.nlu.best.training import fit_best

        return fit_best(dataset, intents)
    return fit_heads(dataset, intents, load_encoder(dataset.encoder or default_encoder(dataset.languages)))


def _with_marked_values(dataset: Dataset) -> Entities:
    """A value that an example marks belongs to its slot's list."""
    entities = dataset.entities
    lists = {name: dict(values) for name, values in entities.lists.items()}
    known = {name: dict(values.phrases.entries) for name, values in Recogniser(entities).lists.items()}
    for example in dataset.examples:
        for slot in example.slots:
            name, written = entities.type_of(slot.slot), example.text[slot.start : slot.end]
            if name in known and key_of(written) not in known[name]:
                value = known[name].get(key_of(str(slot.value)), str(slot.value))
                lists[name][value] = (*lists[name].get(value, ()), written)
                known[name][key_of(written)] = value
    return replace(entities, lists=lists)
