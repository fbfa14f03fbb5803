"""Train the intent head and the slot head over a frozen encoder."""

from collections.abc import Container, Sequence
from datetime import UTC, datetime

import numpy as np

from dimmi.nlu.arrays import Floats
from dimmi.nlu.data import Context, Dataset, Example
from dimmi.nlu.encoder import NONE, Encoder, on_all_cores
from dimmi.nlu.entities import Recogniser
from dimmi.nlu.heads import Heads
from dimmi.nlu.intents import IntentHead
from dimmi.nlu.intents.fit import COUNTEREXAMPLE, Points, evenly, fit_intents, is_large, is_reread
from dimmi.nlu.intents.terms import terms_of
from dimmi.nlu.progress import track
from dimmi.nlu.samples import Sample, background, changes_of_subject, contexts_of, has_dialogues, swap_values
from dimmi.nlu.tagger import Tagger, word_vectors
from dimmi.nlu.tags import tags_of
from dimmi.nlu.words import Word, join_words, name_as_words, split_words

WORD_SHARE = 0.1
CONTEXT_SHARES = {"previous": 0.2, "agent": 0.15}

# Training only asks which words are a date, never which date: any moment gives the same model.
_ANY_TIME = datetime(2000, 1, 3, tzinfo=UTC)


def fit_heads(
    dataset: Dataset, intents: Sequence[str], encoder: Encoder, tuned_on: Container[str] = ()
) -> Heads:
    """`tuned_on` are the texts that the encoder has learnt, on which it does better than on messages to come."""
    return _Trainer(dataset, intents, encoder, tuned_on).heads()


class _Trainer:
    def __init__(
        self, dataset: Dataset, intents: Sequence[str], encoder: Encoder, tuned_on: Container[str]
    ) -> None:
        self.dataset, self.intents, self.encoder, self.tuned_on = dataset, intents, encoder, tuned_on
        self.words = [split_words(example.text) for example in dataset.examples]
        self.contexts, self.dialogues = contexts_of(dataset.examples), has_dialogues(dataset.examples)
        # The rereader has no context, without which a turn of a dialogue may mean anything.
        plenty = is_reread(len(dataset.examples), len(intents)) and not self.dialogues
        # A tuned encoder has learnt from all of that plenty, word order too. The kernel over some of it
        # then finds the small intents that the perceptron overlooks.
        self.tuned = bool(encoder.adapters)
        self.reread, self.thinned = plenty and not self.tuned, plenty and self.tuned
        self.sentence_vectors: dict[str, Floats] = {}
        self.word_vectors: dict[str, Floats] = {}

    def heads(self) -> Heads:
        examples = self.dataset.examples
        swapped = swap_values(examples, self.dataset.entities)
        has_slots = any(example.slots and example.intent for example in examples)
        # An intent's name is one more example of it, and often the clearest.
        names = [Example(name_as_words(intent), intent) for intent in self.intents]
        outside = background(self.dataset.languages) or background(["en"])
        sentences = {example.text for example in (*examples, *names)} | set(outside)
        tagged = {example.text for example in (*examples, *(copy for _, copy in swapped)) if has_slots}
        self._encode(sentences, tagged | sentences if self.reread else tagged)
        return Heads(
            self.encoder, self._intent_head(names, outside), self._tagger(swapped) if has_slots else None
        )

    def _encode(self, sentences: set[str], tagged: set[str]) -> None:
        def encode(text: str) -> None:
            encoding = self.encoder.encode(text)
            if text in sentences:
                self.sentence_vectors[text] = np.stack([encoding.middle, self.encoder.finish(encoding)])
            if text in tagged:
                self.word_vectors[text] = word_vectors(encoding, split_words(text)).astype(np.float16)

        texts = list(sentences | tagged)
        for _ in track(on_all_cores(encode, texts), "Reading examples", len(texts)):
            pass

    def _intent_head(self, names: Sequence[Example], outside: Sequence[str]) -> IntentHead:
        rows = list(zip(self.dataset.examples, self.words, self.contexts, strict=True))
        if self.dialogues:
            rows += [
                (rows[number][0], rows[number][1], context)
                for number, context in changes_of_subject(self.dataset.examples)
            ]
        # A repeated example would vouch for itself when it is left out.
        rows = list({(join_words(w), e.intent, c.agent, c.intent): (e, w, c) for e, w, c in rows}.values())
        rows.sort(key=lambda row: row[0].intent is None)
        fresh = [example.intent is not None and example.text not in self.tuned_on for example, _, _ in rows]
        typical = (len(names) + np.flatnonzero(fresh)).astype(np.int32)
        rows = [(name, split_words(name.text), Context()) for name in names] + rows
        numbers = {None: COUNTEREXAMPLE} | {intent: number for number, intent in enumerate(self.intents)}
        labels = np.array([numbers[example.intent] for example, _, _ in rows], np.int32)
        if self.thinned:
            kept = np.unique([*range(len(names)), *typical, *evenly(labels, np.random.default_rng(0))])
            rows, labels = [rows[number] for number in kept], labels[kept]
            typical = kept.searchsorted(typical).astype(np.int32)
        # The background is heard in the same contexts as the examples, or it would be too easy to tell apart.
        step = len(self.contexts) // len(outside) + 1
        away = [
            (Example(t, None), split_words(t), self.contexts[n * step % len(self.contexts)])
            for n, t in enumerate(outside)
        ]
        shares = {"words": 0.5 if self.encoder.name == NONE else WORD_SHARE} | (
            CONTEXT_SHARES if self.dialogues else {}
        )
        many = is_large(len(rows))
        return fit_intents(
            self._points(rows, many), labels, typical, self._points(away, many), shares, self.tuned
        )

    def _points(self, rows: Sequence[tuple[Example, Sequence[Word], Context]], phrases: bool) -> Points:
        vectors = np.array([self.sentence_vectors[example.text] for example, _, _ in rows])
        terms = [terms_of(words, context if self.dialogues else None, phrases) for _, words, context in rows]
        if not self.reread:
            return Points(vectors, terms, ())
        slots = sorted({slot.slot for example, _, _ in rows for slot in example.slots})
        read = [self.word_vectors[example.text] for example, _, _ in rows]
        tags = [
            tags_of(words[: len(each)], e.slots, slots)
            for (e, words, _), each in zip(rows, read, strict=True)
        ]
        return Points(vectors, terms, read, [(each + 1) // 2 for each in tags])

    def _tagger(self, swapped: Sequence[tuple[int, Example]]) -> Tagger:
        from dimmi.nlu.tagger_fit import fit_tagger  # Here, so that a bot without slots trains without JAX.

        recogniser = Recogniser(self.dataset.entities)

        def sample(number: int, example: Example) -> Sample:
            context, words = self.contexts[number], split_words(example.text)
            asked = self.dataset.entities.type_of(context.requested[0]) if context.requested else None
            found = recogniser.find(
                example.text, words, example.language or self.dataset.languages[0], _ANY_TIME, asked
            )
            return Sample(example, context, words, found, self.word_vectors[example.text])

        return fit_tagger(
            [sample(*each) for each in enumerate(self.dataset.examples)], [sample(*each) for each in swapped]
        )
