"""The public bots. `benchmarks/imports.py --train` also trains each and talks to it."""

import runpy
from pathlib import Path

import pytest

import dimmi
from dimmi.bot.examples import example_lines
from dimmi.bot.saving import dump_yaml

COUNTS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "import_counts.py"))
LARGE = ("watson", "rasa")


@pytest.mark.parametrize(
    "platform",
    [pytest.param(name, marks=[pytest.mark.slow] * (name in LARGE)) for name in COUNTS["COUNTERS"]],
)
def test_every_public_bot_imports_with_exact_counts_and_saves_unchanged(data, bring, tmp_path, platform):
    for source in [path for kind, path in COUNTS["exports"](data) if kind == platform]:
        intents, examples = COUNTS["COUNTERS"][platform](source)
        if platform == "wit" and not intents:
            with pytest.raises(dimmi.DimmiError, match="None of its sentences has an intent"):
                bring(source)
            continue
        bot = bring(source)
        assert (bot.report.platform, bot.report.intents, bot.report.examples) == (platform, intents, examples)
        # Counterexamples, patterns and Alexa's standard intents add to those that the platform counts.
        assert len(list(example_lines(bot.file))) >= examples, source
        tree = bot.file.model_dump(exclude_defaults=True, exclude={"include"}, by_alias=True)
        (tmp_path / "bot.yml").write_text(dump_yaml(tree), encoding="utf-8")
        assert dimmi.read_bot(tmp_path).file.model_dump() == bot.file.model_dump() | {"include": ()}, source
