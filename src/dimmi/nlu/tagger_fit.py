"""Train the slot head in JAX."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import jax
import jax.numpy as jnp
import numpy as np

from dimmi.nlu.arrays import Floats, Ints
from dimmi.nlu.fitting import JAX, dropout_mask, fit, glorot, new_gru
from dimmi.nlu.phrasebook import Phrasebook
from dimmi.nlu.recurrent import Array, Parameters
from dimmi.nlu.samples import Sample
from dimmi.nlu.tagger import Tagger, context_features, tag_scores, word_features
from dimmi.nlu.tags import allowed_moves, tags_of
from dimmi.nlu.words import key_of

WIDTH = 128
STATE = 96
ROWS = 16
RATE = 1e-2
DECAY = 380
"""Over all steps, so that a longer training is not held back more."""
INPUT_DROPOUT = 0.3
WORD_DROPOUT = 0.15
DROPOUT = 0.3
FEATURE_DROPOUT = 0.1
STEPS = 5.7
GAIN = 2.5
MAX_FEATURES = 3000
FEW_STEPS = 400
"""Below this, compiling takes longer than training."""


@dataclass(frozen=True, slots=True)
class _Sentence:
    vectors: Floats
    features: Ints
    tags: Ints


def fit_tagger(samples: Sequence[Sample], swapped: Sequence[Sample]) -> Tagger:
    """`swapped` are copies of samples with other values in their slots."""
    own: dict[str, dict[str, None]] = defaultdict(dict)
    filled: dict[str, Counter[str]] = defaultdict(Counter)
    for example in (sample.example for sample in samples):
        for slot in example.slots:
            own[example.intent or ""][slot.slot] = None
            filled[key_of(example.text[slot.start : slot.end])][slot.slot] += 1
    seen = {key: slots.most_common(1)[0][0] for key, slots in filled.items()}
    # In training, a value counts as seen only if another example has it too, as for a message to come.
    seen_elsewhere = Phrasebook({key: slot for key, slot in seen.items() if filled[key].total() > 1})
    every = [sample for sample in (*samples, *swapped) if len(sample.word_vectors)]
    reads_context = any(sample.context.agent or sample.context.requested for sample in samples)
    features = [word_features(s.words[: len(s.word_vectors)], s.entities, seen_elsewhere) for s in every]
    counts = Counter(name for sentence in features for word in sentence for name in word)
    counts.update(f"intent {sample.example.intent}" for sample in every if sample.example.intent)
    if reads_context:
        counts.update(name for sample in every for name in context_features(sample.context))
    names = [name for name, _ in counts.most_common(MAX_FEATURES) if name]
    tagger = Tagger(
        weights={},
        slots=tuple(sorted({slot for slots in own.values() for slot in slots})),
        features={name: row for row, name in enumerate(names, 1)},
        seen=Phrasebook(seen),
        own_slots={intent: list(slots) for intent, slots in own.items()},
        reads_context=reads_context,
    )
    sentences = [
        _Sentence(
            sample.word_vectors,
            tagger.feature_rows(words, sample.example.intent, sample.context),
            tags_of(sample.words[: len(words)], sample.example.slots, tagger.slots),
        )
        for sample, words in zip(every, features, strict=True)
    ]
    size = sum(len(sample.word_vectors) for sample in samples)
    return replace(tagger, weights=_train(sentences, len(names) + 1, len(tagger.slots), size))


def _train(sentences: Sequence[_Sentence], features: int, slots: int, words: int) -> dict[str, Floats]:
    """`words` counts those of the examples, without their copies."""
    chance, tags = np.random.default_rng(0), 2 * slots + 1
    length = int(np.clip(np.quantile([len(sentence.tags) for sentence in sentences], 0.995), 16, 64))
    # More data needs more steps, though far from in proportion.
    steps, rows = int(max(100, STEPS * words**0.5 * 24 / length)), features
    if steps < FEW_STEPS:  # In round numbers, a few more examples give a program that is compiled already.
        steps, rows = round(steps / 25) * 25, (features // 256 + 1) * 256
    initial = {
        "project": glorot(chance, sentences[0].vectors.shape[1], WIDTH),
        "features": np.zeros((rows, WIDTH), np.float32),
        **new_gru(chance, WIDTH, STATE),
        "tags": glorot(chance, 2 * STATE + WIDTH, tags),
        "tag_bias": np.zeros(tags, np.float32),
        "moves": np.zeros((tags, tags), np.float32),
    }
    allowed = allowed_moves(slots)

    def loss(weights: Parameters, batch: dict[str, Array]) -> Array:
        vectors = batch["vectors"].astype(jnp.float32) * batch["kept_inputs"] * (GAIN / (1 - INPUT_DROPOUT))
        kept = jnp.split(batch["kept"] / (1 - DROPOUT), [WIDTH], axis=-1)
        scores = tag_scores(JAX, weights, vectors, batch["features"], batch["joined"], kept)
        return _crf_loss(scores, weights["moves"] + allowed, batch["tags"], batch["joined"], batch["real"])

    batches = _batches(sentences, length, chance)
    weights = fit(
        loss, initial, batches, steps=steps, rate=RATE, decay=min(DECAY / steps, 1), task="Learning slots"
    )
    return weights | {"project": weights["project"] * GAIN, "features": weights["features"][:features]}


def _crf_loss(scores: Array, moves: Array, tags: Array, joined: Array, real: Array) -> Array:
    """The negative log-likelihood of the tags for each word (Lafferty et al. 2001).

    The forward algorithm runs on rescaled probabilities, which makes each step one matrix product.
    """
    gold, outside = jax.nn.one_hot(tags, len(moves)), np.eye(len(moves), dtype=np.float32)[0]
    scores = scores - jax.lax.stop_gradient(scores.max(axis=-1, keepdims=True))
    likely = jnp.exp(moves)

    def step(chances: Array, now: tuple[Array, Array]) -> tuple[Array, Array]:
        chances = (jnp.where(now[1][:, None], chances, outside) @ likely) * now[0]
        total = chances.sum(axis=-1)
        return chances / total[:, None], total

    _, totals = jax.lax.scan(step, jnp.zeros_like(scores[0]), (jnp.exp(scores) + 1e-12, joined))
    before = jnp.where(joined[..., None], jnp.roll(gold, 1, axis=0), outside)
    return (real * (jnp.log(totals) - (gold * (scores + before @ moves)).sum(axis=-1))).mean()


def _batches(
    sentences: Sequence[_Sentence], length: int, chance: np.random.Generator
) -> Iterator[dict[str, Array]]:
    """Rows of one length, each packed with several sentences: one shape to compile, and little padding."""
    first, waiting = sentences[0], list[_Sentence]()
    while True:
        batch = {
            "vectors": np.zeros((length, ROWS, first.vectors.shape[1]), first.vectors.dtype),
            "features": np.zeros((length, ROWS, first.features.shape[1]), np.int32),
            "tags": np.zeros((length, ROWS), np.int32),
            "joined": np.zeros((length, ROWS), np.float32),
            "real": np.zeros((length, ROWS), np.float32),
        }
        for row in range(ROWS):
            if len(waiting) < 16:
                waiting = [sentences[number] for number in chance.permutation(len(sentences))] + waiting
            used = 0
            for place in range(len(waiting) - 1, max(len(waiting) - 13, -1), -1):
                if used and used + len(waiting[place].tags) > length:
                    continue
                sentence = waiting.pop(place)
                span = slice(used, used := min(used + len(sentence.tags), length))
                known = dropout_mask(chance, sentence.features.shape[1:], FEATURE_DROPOUT)
                batch["vectors"][span, row] = sentence.vectors[:length]
                batch["features"][span, row] = sentence.features[:length] * known
                batch["tags"][span, row] = sentence.tags[:length]
                batch["joined"][span.start + 1 : span.stop, row] = batch["real"][span, row] = 1
        whole_words = dropout_mask(chance, (length, ROWS, 1), WORD_DROPOUT)
        yield batch | {
            "kept_inputs": dropout_mask(chance, batch["vectors"].shape, INPUT_DROPOUT) & whole_words,
            "kept": dropout_mask(chance, (length, ROWS, WIDTH + 2 * STATE), DROPOUT),
        }
