"""An analysis without anybody's words, which can stay when one of them is forgotten."""

from dataclasses import replace

from dimmi.analytics.advice import Advice, BotAdvice
from dimmi.analytics.advice.fixes import Fix, Kind
from dimmi.analytics.advice.proposals import Strays

NAMED_BY_USERS = (Kind.NEW_INTENT, Kind.DECLINED, Kind.TOPIC)


def unquoted(advice: Advice) -> Advice:
    """The bot's replies go too, because they may repeat what a user wrote."""
    fixes = {fix: _fix(fix, rank) for bot in advice.bots for rank, fix in enumerate(bot.fixes, 1)}

    def bot_of(bot: BotAdvice) -> BotAdvice:
        return replace(
            bot,
            summary=replace(bot.summary, worst=()),
            fixes=tuple(fixes[fix] for fix in bot.fixes),
            strays=Strays(),
            topics=(),
            traffic={name: replace(node, says="") for name, node in bot.traffic.items()},
        )

    return replace(
        advice,
        summary=replace(advice.summary, worst=()),
        bots=tuple(map(bot_of, advice.bots)),
        fixes=tuple(fixes[fix] for fix in advice.fixes),
        transcripts={},
    )


def _fix(fix: Fix, rank: int) -> Fix:
    subject = f"group {rank}" if fix.kind in NAMED_BY_USERS else fix.subject
    return Fix(fix.bot, fix.kind, subject, replace(fix.evidence, examples=()))
