"""What the engine says by itself, unless the bot's `wording` has other words."""

from typing import Literal

from dimmi.bot.bot import Bot

Occasion = Literal["not_understood", "error", "cancelled"]

_WORDING: dict[str, dict[Occasion, str]] = {
    "en": {
        "not_understood": "Sorry, I did not understand that.",
        "error": "Sorry, something went wrong on my side. Please try again.",
        "cancelled": "All right, I have stopped.",
    },
    "it": {
        "not_understood": "Scusa, non ho capito.",
        "error": "Scusa, qualcosa è andato storto. Riprova, per favore.",
        "cancelled": "Va bene, lasciamo stare.",
    },
}


def built_in(occasion: Occasion, language: str | None) -> str:
    return _WORDING.get((language or "en").partition("-")[0], _WORDING["en"])[occasion]


def wording(bot: Bot, occasion: Occasion, language: str | None) -> str:
    return getattr(bot.file.wording, occasion) or built_in(occasion, language)
