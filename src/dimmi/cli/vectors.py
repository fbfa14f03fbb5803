"""Commands for word vectors."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dimmi.cli.options import (
    JsonOption,
)
from dimmi.cli.output import json_line, printable
from dimmi.errors import DimmiError

if TYPE_CHECKING:
    from dimmi.nlu.vectors.analogies import Score, Scores

app = typer.Typer()


@app.command()
def vectors(
    sources: Annotated[
        list[Path],
        typer.Argument(help="With -o, text files to learn from. Without, a file of vectors to score."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The text file to write the vectors to.")
    ] = None,
    analogies: Annotated[Path | None, typer.Option(help="An analogy test: four words a line.")] = None,
    size: Annotated[int, typer.Option(min=2, max=1000, help="The numbers in a vector.")] = 100,
    window: Annotated[int, typer.Option(min=1, max=50, help="The words on each side that count.")] = 10,
    min_count: Annotated[int, typer.Option(min=1, help="Rarer words get no vector.")] = 5,
    vocabulary: Annotated[int, typer.Option(min=2, help="The most words to train or to score.")] = 400_000,
    epochs: Annotated[int, typer.Option(min=1, max=1000, help="Passes over the pairs of words.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """Train GloVe word vectors on a corpus, and score vectors on an analogy test."""
    from dimmi.nlu.vectors.analogies import read_analogies, score_analogies
    from dimmi.nlu.vectors.text_file import read_vectors
    from dimmi.nlu.vectors.training import train_vectors

    began = time.perf_counter()
    if output is None and (analogies is None or len(sources) > 1):
        raise DimmiError(
            "Add -o FILE to train on a corpus, or give one file of vectors and --analogies FILE."
        )
    questions = analogies and read_analogies(analogies)
    if output is None:
        found = read_vectors(sources[0], vocabulary)
    else:
        found = train_vectors(
            sources,
            output,
            size=size,
            window=window,
            min_count=min_count,
            vocabulary=vocabulary,
            epochs=epochs,
        )
    (words, size), seconds = found.vectors.shape, time.perf_counter() - began
    scores = score_analogies(found, questions) if questions else None
    if as_json:
        print(json_line({"words": words, "size": size, "analogies": scores and _as_json(scores)}))
        return
    did = f"Wrote {output}" if output else f"Read {sources[0]}"
    print(f"{did} in {seconds:.1f} s. Words: {words:,}. Size: {size}.")
    if scores:
        print(_as_table(scores))


def _as_json(scores: "Scores") -> dict[str, Any]:
    def figures(score: "Score") -> dict[str, Any]:
        return asdict(score) | {"coverage": score.coverage, "accuracy": score.accuracy}

    return figures(scores.total) | {
        "sections": {name: figures(each) for name, each in scores.sections.items()}
    }


def _as_table(scores: "Scores") -> str:
    lines = ["", "Questions  Covered  Right, of covered  Right, of all  Section"]
    for name, score in (*scores.sections.items(), ("all", scores.total)):
        accuracy = "-" if score.accuracy is None else f"{score.accuracy:.1%}"
        lines.append(
            f"{score.questions:9,}  {score.coverage:7.1%}  {accuracy:>17}  {score.right / score.questions:13.1%}  "
            + printable(name)
        )
    return "\n".join(lines)
