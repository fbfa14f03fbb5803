"""Judge a message in two stages, one for each half of the encoder. The first answers alone when it is sure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dimmi.nlu.arrays import Floats
from dimmi.nlu.data import Context
from dimmi.nlu.intents.calibration import Calibration
from dimmi.nlu.intents.kernel import Kernel
from dimmi.nlu.intents.landmarks import Landmarks
from dimmi.nlu.intents.perceptron import Perceptron
from dimmi.nlu.intents.rereader import Rereader, agreed
from dimmi.nlu.intents.terms import Terms, terms_of
from dimmi.nlu.words import Word

EARLY_CONFIDENCE = 0.9


@dataclass(frozen=True, slots=True)
class Verdict:
    chances: Floats
    """Of each intent, if the message is in scope."""
    in_scope: float
    """The chance that it is."""


@dataclass(frozen=True, slots=True)
class IntentHead:
    landmarks: Landmarks
    scorer: Kernel | Perceptron
    rereader: Rereader | None
    early: Calibration
    late: Calibration
    reads_context: bool

    def terms(self, words: Sequence[Word], context: Context) -> Terms:
        return terms_of(words, context if self.reads_context else None, isinstance(self.scorer, Perceptron))

    def judge(
        self,
        middle: Floats,
        last: Callable[[], Floats],
        words: Callable[[], Floats],
        terms: Terms,
        hurry: bool,
    ) -> Verdict:
        """`last` gives the whole encoder's sentence vector and `words` the word vectors, if they are needed.

        Without `hurry`, the first stage never answers alone.
        """
        lexical, first = self.scorer.lexical(terms), self.landmarks.view(0, middle)
        opinion = self.rereader.chances(words()) if self.rereader else None
        scores = agreed(self.scorer.scores(lexical, [first]), opinion)
        confidence = self.early.confidence(scores)
        if (
            hurry
            and confidence >= EARLY_CONFIDENCE
            and self.landmarks.scope(scores, first.cosines) >= self.early.clear
        ):
            return Verdict(self.early.chances(scores, confidence), 1.0)
        second = self.landmarks.view(1, last())
        scores = agreed(self.scorer.scores(lexical, [first, second]), opinion)
        scope = float(self.landmarks.scope(scores, second.cosines))
        return Verdict(self.late.chances(scores, self.late.confidence(scores)), self.late.in_scope(scope))
