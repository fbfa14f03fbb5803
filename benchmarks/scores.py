"""One scorer for every contender, independent of dimmi's own evaluation code."""

from collections import defaultdict
from statistics import mean, median


def score(rows, answers):
    """Top-ranked intent accuracy on in-scope rows, F1 over exact slot spans, and the median time."""
    pairs = [(row, answer) for row, answer in zip(rows, answers, strict=True) if row["intent"] != "oos"]
    gold = {(i, s["start"], s["end"], s["slot"]) for i, (row, _) in enumerate(pairs) for s in row["slots"]}
    found = {(i, *slot) for i, (_, answer) in enumerate(pairs) for slot in answer["slots"]}
    return {
        "intent": round(100 * sum(row["intent"] == answer["top"] for row, answer in pairs) / len(pairs), 2),
        "slot_f1": round(200 * len(gold & found) / (len(gold) + len(found)), 2) if gold else None,
        "p50_ms": round(median(answer["ms"] for answer in answers), 3),
    }


def score_confidence(rows, answers):
    """Calibration error over ten equal bins of the in-scope rows, and what the default threshold lets by."""
    bins, kept = defaultdict(float), {True: [], False: []}
    for row, answer in zip(rows, answers, strict=True):
        kept[row["intent"] != "oos"].append(answer["kept"])
        if row["intent"] != "oos":
            right = row["intent"] == answer["top"]
            bins[min(int(10 * answer["confidence"]), 9)] += right - answer["confidence"]
    return {
        "ece": round(sum(map(abs, bins.values())) / len(kept[True]), 3),
        "kept": round(100 * mean(kept[True]), 1),
        "rejected": round(100 - 100 * mean(kept[False]), 1) if kept[False] else None,
    }
