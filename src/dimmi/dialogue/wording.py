"""What the engine says by itself, unless the bot's `wording` has other words."""

from functools import cache

from dimmi.bot.schema import Wording

_ENGLISH_AND_ITALIAN = {
    "not_understood": ("Sorry, I did not understand that.", "Scusa, non ho capito."),
    "error": (
        "Sorry, something went wrong on my side. Please try again.",
        "Scusa, qualcosa è andato storto. Riprova, per favore.",
    ),
    "cancelled": ("All right, I have stopped.", "Va bene, lasciamo stare."),
    "invalid": ("Sorry, I cannot accept that answer.", "Scusa, non posso accettare questa risposta."),
    "change": ("What should I change?", "Che cosa devo cambiare?"),
    "redo": (
        "I have already gone ahead with {{ form.previous }}. Shall I do it again with {{ form.value }}?",
        "Ho già proceduto con {{ form.previous }}. Devo rifarlo con {{ form.value }}?",
    ),
    "clarify": ("Which did you mean?", "Che cosa intendevi?"),
    "rephrase": ("Could you say it another way?", "Puoi dirlo in un altro modo?"),
    "restarted": ("All right, let us start again.", "Va bene, ricominciamo."),
    "escalated": (
        "I am sorry that I cannot help with this. You may need to speak to a person.",
        "Mi dispiace, non riesco ad aiutarti. Forse è meglio parlare con una persona.",
    ),
    "automated": (
        "I am an automated assistant, not a person.",
        "Sono un assistente automatico, non una persona.",
    ),
    "yes": ("Yes", "Sì"),
    "no": ("No", "No"),
    "neither": ("None of these", "Nessuna di queste"),
}


@cache
def built_in(language: str) -> Wording:
    column = int(language.partition("-")[0] == "it")
    return Wording.model_validate({key: texts[column] for key, texts in _ENGLISH_AND_ITALIAN.items()})
