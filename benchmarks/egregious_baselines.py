"""What the detector is compared with. Each takes the rows to train on and to test, and gives scores and flags."""

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from dimmi.analytics.egregious.egr import egr_features, fit_egr
from dimmi.analytics.egregious.signals import examine
from dimmi.analytics.fleet.botstat import bot_statistics
from dimmi.analytics.fleet.model import fit_model
from dimmi.analytics.meanings import choose_encoder
from dimmi.analytics.shards import KEY, Shards

NAMES = {"structure": "Bot2Vec-S", "content": "Bot2Vec-C"}


def baselines(turns, graphs):
    labelled = turns.drop_nulls("egregious")
    examined = examine(labelled, choose_encoder(turns))
    table = examined.conversations
    labels, egr = table["egregious"].to_numpy(), egr_features(examined).to_numpy()
    said = labelled.group_by(KEY, maintain_order=True).agg(
        pl.concat_str("text", "reply", separator=" ").str.join(" ")
    )
    identity = table["bot"].to_dummies().to_numpy()

    def model(inputs, fit):
        def predict(train, test):
            scores = fit(inputs[train], labels[train]).decision_function(inputs[test])
            return np.column_stack([scores, scores > 0])

        return predict

    words = TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]")
    logistic = LogisticRegression(class_weight="balanced", max_iter=1000).fit
    models = {
        "Flag all": lambda train, test: 1,
        "Length": model(table.select("turns").to_numpy(), logistic),
        "TF-IDF": model(words.fit_transform(said["text"]), logistic),
        "EGR-style": model(egr, fit_egr),
    }
    if identity.shape[1] > 1:
        models["One-hot bot id"] = model(identity, logistic)
        for name, vectors in (
            {"one-hot bot id": identity} | bot_vectors(turns, graphs, table["bot"])
        ).items():
            models[f"EGR + {name}"] = model(np.hstack([egr, vectors]), fit_egr)
    return models


def bot_vectors(turns, graphs, bots):
    """Each representation of each of `bots`. They are fitted on the whole log, which takes no labels."""
    shards = Shards([turns])
    statistics = bots.to_frame().join(bot_statistics(shards), on="bot", maintain_order="left").drop("bot")
    vectors = {"BOT-STAT": scale(np.log1p(statistics.fill_null(0).to_numpy().clip(0)))}
    for space in fit_model(shards, graphs).spaces():
        vectors[NAMES[space.basis]] = space.vectors[[space.bots.index(bot) for bot in bots]]
    return vectors
