"""What a dimmi model makes of a data set's rows, in the form that `scores` reads."""

import time

import dimmi


def answers_of(model, rows, *, one_stream=False):
    """Rows of a dialogue see the model's own earlier predictions.

    `one_stream` is the protocol of Mensio 2018 instead: no dialogue is seen to begin, since each row gets
    the true intent of the row before and the last words that the agent spoke, in whatever dialogue.
    """
    if one_stream:
        parses = map(model.parse, [row["text"] for row in rows], _streamed(rows))
    else:
        parses = model.parse_all(
            dimmi.Example(
                row["text"],
                dialogue=row.get("dialogue"),
                agent=row.get("agent", ""),
                requested=tuple(row.get("requested", ())),
            )
            for row in rows
        )
    answers = []
    for _ in rows:
        start = time.perf_counter()
        heard = next(parses)
        answers.append(
            {
                "ms": (time.perf_counter() - start) * 1000,
                "top": heard.ranking[0].intent,
                "confidence": heard.confidence,
                "kept": heard.intent is not None,
                "slots": [(slot.start, slot.end, slot.slot) for slot in heard.slots],
            }
        )
    return answers


def _streamed(rows):
    agent, intent = "", None
    for row in rows:
        agent = row["agent"] or agent
        yield dimmi.Context(agent, intent)
        intent = row["intent"]
