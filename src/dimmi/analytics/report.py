"""The report: one HTML file that needs no script, font or network."""

from bisect import bisect_right

from dimmi.analytics.botmap import draw_maps
from dimmi.analytics.detector import FEWEST_LABELS, FLAG, Score
from dimmi.analytics.findings import Trouble
from dimmi.analytics.results import Analysis
from dimmi.pages import counted, percent, render
from dimmi.turn import Turn

BANDS = (0.05, 0.15, 0.35)
"""The shares of flagged conversations at which a bot changes colour."""
TURNS_SHOWN = 30


def render_report(analysis: Analysis) -> str:
    ranked = sorted(
        analysis.bots, key=lambda bot: (-(bot.summary.flagged_rate or 0), -bot.summary.mean_score)
    )
    return render(
        "analytics/templates/report.html",
        analysis=analysis,
        ranked=ranked,
        anchors={bot.name: f"bot-{number}" for number, bot in enumerate(analysis.bots, 1)},
        maps=[(space, draw_maps(space, analysis.bots)) for space in analysis.spaces],
        bands=BANDS,
        band=lambda rate: "unknown" if rate is None else bisect_right(BANDS, rate),
        excerpt=_excerpt,
        by_trouble=_by_trouble,
        flag=FLAG,
        fewest_labels=FEWEST_LABELS,
    )


def _excerpt(score: Score) -> list[tuple[Turn, list[Trouble]]]:
    """The turns to show, with their troubles. Of a long conversation, those around the first troubles."""
    troubles: dict[int, list[Trouble]] = {}
    for reason in score.reasons:
        troubles.setdefault(reason.turn, []).append(reason.trouble)
    turns = list(score.conversation.turns)
    if len(turns) > TURNS_SHOWN:
        turns = [turn for turn in turns if troubles.keys() & {turn.number, turn.number + 1}]
    return [(turn, troubles.get(turn.number, [])) for turn in turns[:TURNS_SHOWN]]


def _by_trouble(score: Score) -> list[tuple[Trouble, list[int]]]:
    """Each kind of trouble with its turns, gravest first."""
    kinds = ((kind, [reason.turn for reason in score.reasons if reason.trouble is kind]) for kind in Trouble)
    return [(kind, turns) for kind, turns in kinds if turns]


def render_digest(analysis: Analysis) -> str:
    """A few lines for a terminal."""
    fleet, detector = analysis.summary, analysis.detector
    period = " to ".join(str(time.date()) for time in fleet.period) if fleet.period else "dates unknown"
    simulated = f" ({fleet.simulated:,} simulated)" if fleet.simulated else ""
    vectors = [f"by {space.basis} for {len(space.bots)} bots" for space in analysis.spaces]
    scoring = (
        f"trained on {detector.labelled:,} labels, out-of-fold AUC {detector.auc:.3f}"
        if detector.trained
        else "scores are uncalibrated"
    )
    lines = {
        "Read": f"{counted(len(analysis.bots), 'bot')}, {counted(fleet.conversations, 'conversation')}"
        f"{simulated}, {counted(fleet.turns, 'turn')}, {period}",
        "Dropped": f"{counted(analysis.repeated_turns, 'duplicate turn')}, "
        f"{counted(len(analysis.skipped_lines), 'skipped line')}",
        "Flagged": f"{fleet.flagged:,} ({percent(fleet.flagged_rate)}); {scoring}",
        "Vectors": ", ".join(vectors) or "none: they need two bots",
        "Report": analysis.report,
    }
    return "\n".join(f"{name:<9}{line}" for name, line in lines.items())
