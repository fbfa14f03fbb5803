"""An analysis in a few lines, for a terminal."""

from dimmi.analytics.results import Analysis
from dimmi.pages import counted, percent, shortened

FIXES = 3


def render_digest(analysis: Analysis) -> str:
    advice, detector, usage = analysis.advice, analysis.detector, analysis.advice.summary.usage
    times = advice.summary.period
    period = " to ".join(dict.fromkeys(str(time.date()) for time in times)) if times else "dates unknown"
    simulated = f" ({usage.simulated:,} simulated)" if usage.simulated else ""
    vectors = [
        f"by {space.basis} for {counted(len(space.placed or space.bots), 'bot')}"
        for space in analysis.fleet.spaces
    ]
    scoring = (
        f"trained on {detector.labelled:,} labels, out-of-fold AUC {detector.auc:.3f}"
        if detector.trained
        else "scores are uncalibrated"
    )
    fixes = [
        (f"{fix.bot}: " if len(advice.bots) > 1 else "")
        + shortened(fix.title, 80)
        + (f" (saves up to {fix.evidence.saves:,})" if fix.evidence.saves else "")
        for fix in advice.fixes[:FIXES]
    ]
    lines = [
        (
            "Read",
            f"{counted(len(advice.bots), 'bot')}, {counted(usage.conversations, 'conversation')}"
            f"{simulated}, {counted(usage.turns, 'turn')}, {period}",
        ),
        (
            "Dropped",
            f"{counted(analysis.repeated_turns, 'duplicate turn')}, "
            f"{counted(len(analysis.skipped_lines), 'skipped line')}",
        ),
        (
            "Flagged",
            "unknown"
            if usage.flagged is None
            else f"{usage.flagged:,} ({percent(usage.flagged_rate)}); {scoring}",
        ),
        (
            "Lost",
            "unknown"
            if usage.lost is None
            else f"{usage.lost:,} ({percent(usage.lost_rate)}): egregious, abandoned or sent to a person",
        ),
        *(("" if number else "Fix", fix) for number, fix in enumerate(fixes)),
        ("Vectors", ", ".join(vectors) or "none: they need two bots"),
        ("Report", analysis.report),
    ]
    # A log's own words could hold a terminal's control codes.
    return "\n".join("".join(filter(str.isprintable, f"{name:<9}{line}")) for name, line in lines)
