"""The egregious score: that of the signs alone without labels, and a model of the labels where there are enough."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import special

from dimmi.analytics.egregious.features import features_of, terms_of, with_profile
from dimmi.analytics.egregious.model import Model, auc, best_threshold, deal, fit_model, out_of_fold
from dimmi.analytics.egregious.signals import Examined, examine, profile_bots
from dimmi.analytics.egregious.signs import reasons_of
from dimmi.analytics.findings import Trouble
from dimmi.analytics.judges import kappa, majority
from dimmi.analytics.meanings import choose_encoder
from dimmi.analytics.shards import KEY, LOT, Shards, detached, opens
from dimmi.analytics.verdicts import all_verdicts
from dimmi.logs.conversation import SIMULATED
from dimmi.nlu.encoder import NONE
from dimmi.store.verdicts import Label

logger = logging.getLogger(__name__)

FLAG = 0.5
"""The threshold without labels."""
FEWEST_LABELS = 5
"""Of each kind."""
MOST_LABELS = 10_000
PROFILED, PER_BOT = 20_000, (20, 2000)
"""The conversations that the bots' usual signals are taken from: in all, and the fewest and most of each."""
CLOSE_TURNS = 5_000
"""How many turns the encoder reads to score, whatever the size of the log."""
CLOSE_TRAINING_TURNS = 10_000
"""It reads the labelled turns as well if they are no more than this."""
DOUBT = 0.1
"""Where the encoder cannot read all, it reads only conversations that score this near the threshold."""


@dataclass(frozen=True, slots=True, eq=False)
class Detector:
    encoder: str
    profile: pl.DataFrame = field(repr=False)
    labels: pl.DataFrame = field(repr=False)
    """The majority's verdicts, which take the place of the log's own."""
    close_share: float
    """The share of each shard's turns that the encoder reads."""
    labelled: int = 0
    egregious: int = 0
    judges: int = 0
    kappa: float | None = None
    threshold: float = FLAG
    auc: float | None = None
    """Out of fold, over all the bots together. None if there were too few labels to train on."""
    models: dict[bool, Model] = field(default_factory=dict, repr=False)
    """By whether they take the encoder's own vectors."""
    settled: pl.DataFrame | None = field(default=None, repr=False)
    """The scores and reasons of the conversations that were trained on."""

    @property
    def trained(self) -> bool:
        return self.auc is not None


def fit_detector(
    shards: Shards, labels: Path | None = None, encoder: str | None = None, stored: Sequence[Label] = ()
) -> Detector:
    """Without an `encoder` the log's language chooses one."""
    verdicts = all_verdicts("egregious", shards, labels, stored)
    sample = shards.sample(int(np.clip(PROFILED // len(shards.bots), *PER_BOT)))
    encoder = encoder or choose_encoder(sample)
    given = majority(verdicts)
    censuses = list(shards.map(_census, given, columns=[*KEY, "egregious", "channel"]))
    labelled = pl.concat(census.labelled for census in censuses)
    if any(census.real for census in censuses):
        # The simulator's labels follow from rules, and would pass for judgements on the real conversations.
        labelled = labelled.filter(~pl.col("simulated"))
    labelled = labelled.drop("simulated")
    detector = Detector(
        encoder,
        profile_bots(sample, encoder),
        given,
        close_share=0 if encoder == NONE else CLOSE_TURNS / sum(census.turns for census in censuses),
        labelled=len(labelled),
        egregious=int(labelled["egregious"].sum()),
        judges=verdicts["judge"].n_unique(),
        kappa=kappa(verdicts),
    )
    chosen = labelled.sort(LOT, *KEY).head(MOST_LABELS)
    if min(chosen["egregious"].sum(), (~chosen["egregious"]).sum()) >= FEWEST_LABELS:
        turns = pl.concat(shards.map(_chosen, chosen)).sort(KEY, maintain_order=True)
        return _train(detector, turns)
    if len(labelled):
        logger.warning("Training needs %d labels of each kind, so scores are uncalibrated.", FEWEST_LABELS)
    return detector


def score(turns: pl.DataFrame, detector: Detector) -> pl.DataFrame:
    """A row for each conversation, in order: bot, conversation, score, flagged, egregious, scoring, reasons."""
    keys = _with_labels(turns, detector.labels)
    known = [] if detector.settled is None else [detector.settled.join(keys, on=KEY, how="semi")]
    rest = turns.join(known[0], on=KEY, how="anti", maintain_order="left") if known else turns
    if len(rest):
        known += _read_twice(rest, detector, int(detector.close_share * len(turns)))
    scoring = pl.when(pl.col("egregious").is_null()).then(pl.lit("trained")).otherwise(pl.lit("out of fold"))
    scores = keys.join(pl.concat(known).unique(KEY, keep="last"), on=KEY, maintain_order="left")
    return scores.select(
        *KEY,
        "score",
        flagged=pl.col("score") >= detector.threshold,
        egregious="egregious",
        scoring=scoring if detector.trained else pl.lit("uncalibrated"),
        reasons="reasons",
    )


def _read_twice(turns: pl.DataFrame, detector: Detector, allowance: int) -> list[pl.DataFrame]:
    """All with cheap vectors, then with the encoder those that it is likeliest to move across the threshold."""
    first = _judge(examine(turns, detector.encoder), detector)
    distance = (pl.col("score") - detector.threshold).abs()
    near = first if len(turns) <= allowance else first.filter(distance < DOUBT)
    sized = near.join(turns.group_by(KEY).len(), on=KEY).filter(pl.col("len") <= allowance)
    doubtful = sized.sort(distance, *KEY).filter(pl.col("len").cum_sum() <= allowance)
    if doubtful.is_empty():
        return [first]
    again = turns.join(doubtful, on=KEY, how="semi", maintain_order="left")
    return [first, _judge(examine(again, detector.encoder, close=True), detector)]


def _train(detector: Detector, turns: pl.DataFrame) -> Detector:
    models = {}
    for close in (False, True) if detector.close_share and len(turns) <= CLOSE_TRAINING_TURNS else (False,):
        examined = examine(turns, detector.encoder, close=close)
        features = features_of(examined, detector.profile)
        labels = examined.conversations["egregious"].to_numpy()
        models[close] = fit_model(features, labels)
    chances = out_of_fold(features, labels, deal(labels))
    detector = replace(
        detector,
        models=models,
        close_share=detector.close_share * (True in models),
        threshold=best_threshold(chances),
        auc=auc(labels, chances),
    )
    return replace(detector, settled=detached(_judge(examined, detector, chances)))


def _judge(examined: Examined, detector: Detector, chances: Any = None) -> pl.DataFrame:
    """bot, conversation, score and reasons. `chances` take the place of the model's own."""
    table = examined.conversations.join(
        reasons_of(examined.turns), on="row", how="left", maintain_order="left"
    )
    if model := detector.models.get(examined.reading.close):
        parts = model.parts(features_of(examined, detector.profile))
        chances = special.expit(sum(parts.values())) if chances is None else chances
        learned = pl.when(pl.Series(chances >= detector.threshold)).then(_likeness(examined, model, parts))
        table = table.with_columns(reasons=pl.coalesce("reasons", learned))
    else:
        chances = with_profile(examined, detector.profile)["prior"]
    return table.select(
        *KEY, score=pl.Series(chances, dtype=pl.Float32), reasons=pl.col("reasons").fill_null([])
    )


def _likeness(examined: Examined, model: Model, parts: dict[str, Any]) -> pl.Series:
    """Why a score is high with no sign of trouble: the turn whose words raised it most, the bot, or the whole."""
    turns = examined.turns.select("row", "number", weight=model.weigh(terms_of(examined)))
    worst = turns.group_by("row", maintain_order=True).agg(
        turn=pl.col("number").get(pl.col("weight").arg_max()),
        weight=pl.col("weight").max(),
        last=pl.last("number"),
    )
    wording = parts["terms"] + parts["meaning"] + parts["agreement"] + parts["ending"]
    causes = {
        Trouble.WORDING: np.where(worst["weight"] > 0, wording, -np.inf),
        Trouble.SHAPE: parts["signals"],
        Trouble.BOT: parts["profile"] + parts["bots"],
    }
    trouble = pl.Series([cause.name for cause in causes])[np.argmax(list(causes.values()), axis=0)]
    turn = pl.when(trouble == Trouble.WORDING.name).then("turn").otherwise("last")
    return worst.select(pl.concat_list(pl.struct(turn=turn, trouble=trouble))).to_series()


def _with_labels(turns: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
    keys = turns.filter(opens()).select(*KEY, "egregious")
    joined = keys.join(given.with_columns(judged=True), on=KEY, how="left", maintain_order="left")
    return joined.select(*KEY, egregious=pl.when("judged").then("verdict").otherwise("egregious"))


class Census(NamedTuple):
    labelled: pl.DataFrame
    turns: int
    real: bool
    """Some conversation was not simulated."""


def _census(turns: pl.DataFrame, given: pl.DataFrame) -> Census:
    simulated = turns.filter(opens())["channel"].eq_missing(SIMULATED)
    labelled = _with_labels(turns, given).with_columns(simulated=simulated).drop_nulls("egregious")
    return Census(detached(labelled), len(turns), not simulated.all())


def _chosen(turns: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
    return detached(turns.drop("egregious").join(labelled, on=KEY, maintain_order="left"))
