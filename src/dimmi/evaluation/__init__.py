"""Score a model on examples that it has not learnt from, and say what to fix."""

from dimmi.evaluation.results import Evaluation
from dimmi.evaluation.runs import evaluate

__all__ = ["Evaluation", "evaluate"]
