"""The actions that get to know a user: bootstrap questions, the questionnaire, and their interests."""

import re

from dimmi import Call, Result, repeatable
from dimmi_bikes.recommender.interests import read_interests
from dimmi_bikes.recommender.profile import ITEMS, QUESTIONS
from dimmi_bikes.recommender.suggesting import keeping, profile_of
from dimmi_bikes.services import services

_ANSWERS = {
    "work": r"work|commut\w+|office|job|lavor\w+|ufficio",
    "study": r"stud\w+|school|uni\w*|college|class(es)?|scuola|lezion\w",
    "errands": r"errands?|shopping|groceries|commission\w|spesa",
    "leisure": r"fun|leisure|pleasure|sport|exercise|sightseeing|svago|diverti\w+|piacere|libero|turismo",
    "alone": r"nobody|alone|myself|own|solo|sola|nessuno",
    "friends": r"friends?|mates|colleagues|amic\w+|colleghi",
    "family": r"family|kids|children|partner|wife|husband|(boy|girl)friend|famiglia|figli\w?|moglie|marito|"
    r"compagn[oa]|ragazz[oa]|fidanzat[oa]",
    "local": r"live|local|resident\w?|vivo|abito",
    "visitor": r"visit\w*|tourist|holiday|vacation|turista|vacanza|passaggio",
    "": r"skip|no|pass|rather|salta|passo|preferisco",
}
_REQUEST = re.compile(
    r"\b(bikes?|bicycle|e-?bike|docks?|slots?|station|take me|bring me|route|directions?|how|where|from|suggest\w*|"
    r"recommend|forget|save|is at|bici\w*|stall\w|stazione|portami|percorso|come|dove|voglio|devo|consigli\w*|"
    r"dimentica\w*|salva)\b|\?"
)
_NO_PLACE = re.compile(rf"\b({'|'.join(_ANSWERS.values())}|here|town|city|qu[ia]|città)\b")
"""What the tagger may take for a place's name in an answer. "I live in Via Po" is a request."""
MOST_WORDS = 7
"""Of a message that only answers a question."""


@repeatable
def next_question(call: Call) -> Result:
    """Each is asked once, answered or not."""
    profile = profile_of(call)
    question = next((name for name in QUESTIONS if name not in profile.answers), None)
    if not question or profile.off or not services(call).settings.suggestions:
        return Result({"taste_question": None})
    profile.answers[question] = ""
    return keeping(profile, taste_question=question)


def note_answer(call: Call) -> Result:
    """ "To work" answers the question, and "take me to work" is a request that goes on its way."""
    question, text, profile = call.variables["taste_question"], call.text.casefold(), profile_of(call)
    meant = [each for each in (*QUESTIONS[question], "") if re.search(rf"\b({_ANSWERS[each]})\b", text)]
    elsewhere = any(not _NO_PLACE.search(str(value).casefold()) for value in call.slots.values())
    if not meant or elsewhere or len(text.split()) > MOST_WORDS or _REQUEST.search(text):
        return Result({"taste_step": "request"})
    if "" in meant or re.search(r"\b(not|non)\b|n['’]t", text):
        return Result({"taste_step": "skipped"})
    profile.answers[question] = meant[0]
    return keeping(profile, {}, taste_step="answered")


def note_agreement(call: Call) -> Result:
    """Take the answer to the questionnaire's next statement. Without one, drop them all."""
    profile, agreed = profile_of(call), call.arguments.get("agreed")
    profile.quiz = [*profile.quiz, agreed][:ITEMS] if agreed else []
    return keeping(profile, {} if len(profile.quiz) in (0, ITEMS) else None)


def offer_upload(call: Call) -> Result:
    return Result({"taste_upload": call.upload("interests_uploaded")})


def note_interests(call: Call) -> Result:
    """From an uploaded file or the message. Only the categories are kept."""
    profile, file = profile_of(call), call.slots.get("file")
    found, heading = read_interests(file or call.text, 1 if file else call.variables["taste_heading"])
    if call.node == "interests_line" and not _is_listing(call, bool(found)):
        return Result({"taste_step": "request"})
    profile.interests |= found
    return keeping(
        profile, {} if found else None, taste_step="noted", taste_found=found, taste_heading=heading
    )


def clear_interests(call: Call) -> Result:
    return keeping(profile_of(call).model_copy(update={"interests": {}}), {})


def _is_listing(call: Call, names_category: bool) -> bool:
    """A terminal sends a pasted list line by line, and a request may follow at any point."""
    if "\n" in call.text or re.search(r"[\[\]{}\t|]|:\W*$|^\W*[-*#•]|\w[,;]\w", call.text):
        return True
    if _REQUEST.search(call.text.casefold()):
        return False
    if len(call.text.split()) <= 3 and (names_category or call.intent == "set_position"):
        return True
    return call.intent in (None, "share_interests", "like_place", "dislike_place")
