import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dimmi.analytics.egregious.model import auc


def test_auc_counts_ties_as_scikit_learn_does():
    chance = np.random.default_rng(0)
    labels, chances = chance.random(200) < 0.3, chance.random(200).round(1)
    assert auc(labels, chances) == pytest.approx(roc_auc_score(labels, chances))
