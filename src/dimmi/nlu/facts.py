"""What the examples say outright, and so needs no network to learn."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from dimmi.nlu.data import Example
from dimmi.nlu.phrases import refused_word
from dimmi.nlu.words import STEM, Word, fold, join_words, key_of, name_as_words, split_words

FEW = 10


@dataclass(frozen=True, slots=True)
class Facts:
    exact: Mapping[str, str | None]
    """The intent of each example that stands alone and has only one."""
    own_slots: Mapping[str, Sequence[str]]
    """The slots that each intent's examples mark."""
    cues: Mapping[str, Sequence[str]]
    """The slots that come after a word, the most usual first."""
    synonyms: Mapping[str, Mapping[str, str]]
    """For each slot, the values that examples give as `[NYC](city:New York)`."""
    deeds: Mapping[str, Sequence[str]]
    """The typical words of each intent whose examples never refuse anything."""
    within: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The built-in kinds of which a slot is marked as a part: a time for "at [8](hour) pm"."""
    scarce: Sequence[str] = ()
    """The slots that are marked too seldom to teach where a value ends, and never twice in an example."""
    abutting: Sequence[str] = ()
    """The slots that an example marks straight after another, as the amount of "send Anna 50"."""

    @classmethod
    def of(cls, examples: Sequence[Example], words: Sequence[Sequence[Word]]) -> "Facts":
        intents: dict[str, set[str | None]] = defaultdict(set)
        own: dict[str, dict[str, None]] = defaultdict(dict)
        cues: dict[str, Counter[str]] = defaultdict(Counter)
        synonyms: dict[str, dict[str, str]] = defaultdict(dict)
        stems: dict[str, Counter[str]] = defaultdict(Counter)
        for example, sentence in zip(examples, words, strict=True):
            intents[join_words(sentence)].add(example.intent)
            if example.intent is None:
                continue
            stems[example.intent].update({word.text[:STEM] for word in sentence})
            for slot in example.slots:
                own[example.intent][slot.slot] = None
                cues[word_before(sentence, slot.start)][slot.slot] += 1
                if isinstance(slot.value, str) and slot.value != (
                    written := example.text[slot.start : slot.end]
                ):
                    synonyms[slot.slot][key_of(written)] = slot.value
        alone = {
            join_words(w) for e, w in zip(examples, words, strict=True) if not e.agent and not e.requested
        }
        sizes = Counter(example.intent for example in examples)
        refusing = {example.intent for example in examples if refused_word(fold(example.text))}
        marked = Counter(slot.slot for example in examples for slot in example.slots)
        pairs = [pair for example in examples for pair in pairwise(example.slots)]
        repeated = {one.slot for one, other in pairs if one.slot == other.slot}
        return cls(
            exact={
                key: next(iter(found)) for key, found in intents.items() if len(found) == 1 and key in alone
            },
            own_slots={intent: list(slots) for intent, slots in own.items()},
            cues={cue: [slot for slot, _ in slots.most_common()] for cue, slots in cues.items() if cue},
            synonyms=dict(synonyms),
            deeds={
                intent: sorted(
                    {stem for stem, count in counts.items() if 5 * count >= sizes[intent]}
                    | {word.text[:STEM] for word in split_words(name_as_words(intent))}
                )
                for intent, counts in stems.items()
                if intent not in refusing
            },
            scarce=sorted(slot for slot, count in marked.items() if count < FEW and slot not in repeated),
            abutting=sorted({other.slot for one, other in pairs if other.start - one.end <= 1}),
        )

    def is_refused(self, intent: str, folded: str) -> bool:
        """Whether a message refuses the very thing that the intent asks for. Vectors put the two side by side."""
        return (word := refused_word(folded)) is not None and word[:STEM] in self.deeds.get(intent, ())


def word_before(words: Sequence[Word], start: int) -> str:
    """The last word that ends by `start`, articles aside."""
    earlier = (word.text for word in reversed(words) if word.end <= start)
    return next((word for word in earlier if word not in ("the", "my", "il", "la", "lo", "l", "'")), "")
