"""What a message means to a form that has its answers, and has asked whether they are right."""

from dataclasses import replace

from dimmi.dialogue import answers, choosing, forms, phrases, speech
from dimmi.dialogue.asking import Move, ask_again, complete, proceed
from dimmi.dialogue.state import Form
from dimmi.dialogue.walk import Flow, Walk
from dimmi.nlu.words import key_of, name_as_words

MAX_NAMING_WORDS = 4


def hear(walk: Walk, form: Form) -> Move:
    """Yes goes on. A new value is confirmed in turn. No asks what to change, and the form asks for that again."""
    word = walk.pressed and walk.pressed.value
    yes, no = (word == each or phrases.says(each, walk.text) for each in ("yes", "no"))
    said = forms.correction(walk, form) or forms.answered(walk, replace(form, asking=""))
    found = {slot: value for slot, value in said.items() if value != walk.variables.get(slot)}
    yes = yes or (not found and phrases.agrees(walk.text))
    if found and not (yes or no) and (other := forms.clear_request(walk, form)):
        return Flow(other)
    if yes and form.stage == "confirming":
        walk.enter(form.node)
        return complete(walk, form)
    if forms.wants_to_stop(walk) or (no and (form.acted or form.stage == "changing")):
        walk.enter(form.node)
        return proceed(walk, Flow(next="cancel"), announce=True)
    if no:
        walk.enter(form.node)
        walk.form = replace(form, stage="changing", misses=0)
        speech.say_wording(walk, "change")
        return Flow()
    named = [] if found else _named(walk, form)
    if not found and (form.stage == "changing" or (named and phrases.says("change", walk.text))):
        if phrases.says("nothing", walk.text):
            return ask_again(walk, form)
        if not named and (other := choosing.leave_form(walk, form)):
            return Flow(other)
        walk.restore(dict.fromkeys(named or form.answered))
        return ask_again(walk, form)
    if said and not found and walk.heard.intent in (None, walk.before.context.intent):
        return ask_again(walk, form)  # An answer that is given once more is understood, but is no yes.
    return forms.respond(walk, form, found)


def _named(walk: Walk, form: Form) -> list[str]:
    """The questions that a message names: by their variable, their type, or a word that only their prompt has."""
    questions, said = walk.bot.nodes[form.node].ask, f" {key_of(walk.text)} "
    types = {slot: answers.type_of(walk.bot, form.node, slot) or slot for slot in questions}
    for names in ({slot: slot for slot in questions}, types):
        if named := [slot for slot, name in names.items() if f" {key_of(name_as_words(name))} " in said]:
            return named
    last = said.split()[-1:]  # "The number of nights", "il giorno".
    prompted = [
        slot
        for slot, question in questions.items()
        if any(set(last) & set(key_of(saying.text or "").split()) for saying in question.prompt)
    ]
    return prompted if len(prompted) == 1 and len(said.split()) <= MAX_NAMING_WORDS else []
