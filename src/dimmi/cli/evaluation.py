"""Commands that score a model."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import dimmi
from dimmi.cli.options import (
    EffortOption,
    EncoderOption,
    JsonOption,
    LanguageOption,
    NetworkOption,
)
from dimmi.cli.output import json_line

app = typer.Typer()


@app.command("eval")
def evaluate(
    source: Annotated[Path, typer.Argument(help="A model's folder, a bot's, or a file of examples.")],
    test: Annotated[
        Path | None, typer.Argument(help="Examples to test on. Without them, the source is cross-validated.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(help="How many folds to cross-validate in; 5 if unsaid.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed deals other folds.")] = 0,
    as_json: JsonOption = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write a page with plots, such as eval.html.")
    ] = None,
    language: LanguageOption = None,
    encoder: EncoderOption = None,
    effort: EffortOption = None,
    network: NetworkOption = None,
) -> None:
    """Score intents, slots and confidence, and say what to fix."""
    result = dimmi.evaluate(
        source,
        test,
        folds=folds,
        seed=seed,
        output=output,
        language=language,
        encoder=encoder,
        effort=effort,
        network=network,
    )
    if as_json:
        print(json_line(result.to_json()))
    else:
        from dimmi.cli.evaluation_tables import print_evaluation

        print_evaluation(result)
    if output:
        print(f"Wrote {output}", file=sys.stderr)
