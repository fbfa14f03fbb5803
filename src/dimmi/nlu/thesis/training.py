"""Train the thesis's network on a data set, and calibrate it on examples that it has not seen."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from dimmi.errors import DimmiError
from dimmi.nlu.arrays import softmax, unit
from dimmi.nlu.data import Context, Dataset, Example
from dimmi.nlu.encoder import default_encoder, load_encoder
from dimmi.nlu.progress import track
from dimmi.nlu.samples import background, changes_of_subject, contexts_of, has_dialogues
from dimmi.nlu.tags import tags_of
from dimmi.nlu.thesis.batches import NOTHING
from dimmi.nlu.thesis.epochs import Lesson, Watch, fit_weights
from dimmi.nlu.thesis.inputs import Contextual, Inputs, Vocabulary
from dimmi.nlu.thesis.network import Calibration, ThesisNetwork
from dimmi.nlu.thesis.settings import CONTEXTUAL, TRAINABLE, Settings, read_settings
from dimmi.nlu.vectors.text_file import read_vectors
from dimmi.nlu.words import key_of, split_words

HELD_OUT = range(20, 501)
"""How many examples calibration needs, and how many it can use."""
PLENTY = 5000
"""Examples among which those held out are not missed. With fewer, the network is trained again on all."""
REJECTED = 0.05
"""The largest share of the held-out examples that the threshold may turn away."""

Row = tuple[Example, Context]


def fit_thesis(dataset: Dataset, intents: Sequence[str]) -> ThesisNetwork:
    examples = dataset.examples
    settings = read_settings(dataset.network or {}, dialogues=has_dialogues(examples))
    if dataset.effort == "best":
        raise DimmiError("effort: best is for the default network. Leave out either it or the network.")
    rows = list(zip(examples, contexts_of(examples), strict=True))
    if settings.turn_cell or settings.agent_words:
        rows += [(examples[number], context) for number, context in changes_of_subject(examples)]
    if settings.reject:
        rows += _background(rows, dataset.languages)
    pretrained, held = pretrained_inputs(settings, dataset), _held_out(examples)
    if not held:
        return fit_rows(rows, intents, settings, pretrained)
    trial = fit_rows([row for row in rows if key_of(row[0].text) not in held], intents, settings, pretrained)
    calibration = _calibrate(trial, [row for row in rows if row[0].intent and key_of(row[0].text) in held])
    network = trial if len(examples) >= PLENTY else fit_rows(rows, intents, settings, pretrained)
    return replace(network, calibration=calibration)


def pretrained_inputs(settings: Settings, dataset: Dataset) -> Inputs | None:
    if settings.inputs == TRAINABLE:
        return None
    if settings.inputs == CONTEXTUAL:
        return Contextual(load_encoder(dataset.encoder or default_encoder(dataset.languages)))
    used = {word.text for each in dataset.examples for word in split_words(f"{each.agent} {each.text}")}
    found = read_vectors(Path(settings.inputs), settings.vocabulary, used)
    if used.isdisjoint(found.words):
        raise DimmiError(
            f"{settings.inputs}: it has no word of the examples. Choose vectors of their language."
        )
    # Files differ in scale a hundredfold, and one rate of learning has to suit them all.
    scaled = unit(found.vectors).astype(np.float16)
    return Vocabulary(found.words, np.pad(scaled, ((1, 0), (0, 0))))


def fit_rows(
    rows: Sequence[Row],
    intents: Sequence[str],
    settings: Settings,
    pretrained: Inputs | None,
    watch: Watch | None = None,
) -> ThesisNetwork:
    """A network, not yet calibrated. `watch` is shown it after each epoch."""
    own: dict[str, dict[str, None]] = defaultdict(dict)
    for example, _ in rows:
        if example.intent is not None:
            own[example.intent] |= dict.fromkeys(slot.slot for slot in example.slots)
    texts = (f"{context.agent * settings.agent_words} {example.text}" for example, context in rows)
    network = ThesisNetwork(
        settings,
        pretrained or Vocabulary(sorted({word.text for text in texts for word in split_words(text)})),
        intents,
        slots=sorted({slot for slots in own.values() for slot in slots}),
        own_slots={intent: list(slots) for intent, slots in own.items()},
        weights={},
    )
    rows = [*rows, *(_nonsense() if settings.reject else ())]
    rows = [row for row in rows if settings.reject or row[0].intent is not None]
    lessons = [_lesson(network, *row) for row in track(rows, "Reading examples", len(rows))]
    return fit_weights(network, lessons, watch)


def _lesson(network: ThesisNetwork, example: Example, context: Context) -> Lesson:
    sentence = network.sentence(example.text, split_words(example.text), context)
    if example.intent is None:
        return Lesson(sentence, len(network.intents), np.full(len(sentence.inputs), NOTHING, np.int32))
    tags = np.zeros(len(sentence.inputs), np.int32)
    tags[sentence.agent_words :][: len(sentence.words)] = tags_of(
        sentence.words, example.slots, network.slots
    )
    return Lesson(sentence, network.numbers[example.intent], tags)


def _background(rows: Sequence[Row], languages: Sequence[str]) -> list[Row]:
    """Sentences to reject, too few to drown a small bot's own, in contexts like those of its examples."""
    chance, texts = random.Random(0), background(languages) or background(["en"])
    chosen = chance.sample(texts, min(len(texts), len(rows) // 2 + 1))
    return [(Example(text, None), chance.choice(rows)[1]) for text in chosen]


def _nonsense() -> list[Row]:
    """Words that no vocabulary has. In a conversation they may be a name that was asked for, so these stand alone."""
    chance = random.Random(0)
    texts = (
        " ".join("".join(chance.choices(ascii_lowercase, k=6)) for _ in range(n % 4 + 1)) for n in range(8)
    )
    return [(Example(text, None), Context()) for text in texts]


def _held_out(examples: Sequence[Example]) -> set[str]:
    """The keys of about one text in seven, which leave each intent at least three. Empty if too few."""
    chance, keys = random.Random(0), defaultdict[str, set[str]](set)
    for example in examples:
        if example.intent is not None:
            keys[example.intent].add(key_of(example.text))
    held = [key for own in keys.values() for key in chance.sample(sorted(own), (len(own) + 3) // 7)]
    return set(chance.sample(held, min(len(held), HELD_OUT[-1]))) if len(held) >= HELD_OUT[0] else set()


def _calibrate(network: ThesisNetwork, rows: Sequence[Row]) -> Calibration:
    """The temperature under which the top chance best foretells being right, and a threshold on that chance."""
    sentences = [network.sentence(each.text, split_words(each.text), context) for each, context in rows]
    read, known = {number: scores for number, scores, _ in network.read_all(sentences)}, len(network.intents)
    scores = network.in_turn(np.array(list(read.values())), np.array([sentences[n].previous for n in read]))
    right = scores[:, :known].argmax(axis=1) == [network.numbers[rows[n][0].intent] for n in read]

    def surprise(temperature: float) -> float:
        top = softmax(scores[:, :known] / temperature).max(axis=1).clip(1e-4, 1 - 1e-4)
        # The last term keeps a few examples, all of them right, from making the network certain of everything.
        return float(-np.log(np.where(right, top, 1 - top)).sum() + 4 * np.log(temperature) ** 2)

    temperature = min(np.geomspace(0.25, 8, 61).tolist(), key=surprise)
    top = softmax(scores / temperature)[:, :known].max(axis=1)
    return Calibration(temperature, float(np.clip(np.quantile(top, REJECTED), 0.05, Calibration().threshold)))
