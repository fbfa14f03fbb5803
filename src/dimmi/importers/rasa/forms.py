"""Rasa's forms and its two-stage fallback as nodes.

They are not dimmi's `ask`: a Rasa form leaves any message that fills none of its slots to the rules and
stories, and its validation action may choose the next question.
"""

from collections.abc import Iterator
from typing import Any

from dimmi.bot.saving import COMMENT
from dimmi.importers import names
from dimmi.importers.draft import Draft
from dimmi.importers.names import quoted
from dimmi.importers.rasa.conditions import among
from dimmi.importers.rasa.domain import ASK_AFFIRMATION, DEFAULT_FALLBACK, TWO_STAGE, Domain
from dimmi.importers.rasa.filling import first_values
from dimmi.importers.rasa.nlu import Vocabulary

Node = dict[str, Any]

BACK_TO_FORM = "back to the form"
_OTHER_QUESTIONS = "the question that a validation chose"


def answer_node(form: str, domain: Domain) -> Node:
    """Takes a message as the answer to the form's question, if it fills a slot."""
    node: Node = {"name": f"{form} answered", "when": f"{among('last_action', [form])} and requested_slot"}
    fills = f"filled({_arguments(form, domain)})"
    if validator := domain.validator(form):
        # What counts where no action server answers, as in a test or a replay.
        node["set"] = {"form_validation": {"accepted": f"{{{{ {fills} }}}}"}}
        accepted = {
            "name": f"{form} accepts",
            "when": "form_validation.accepted",
            "record": form,
            "aside": True,
        }
        then = [accepted | {"jump": f"{form} asks"}]
        return node | {"record": "", "do": validator, "wait": False, "then": then}
    node["when"] += f" and {fills}"
    return node | {"aside": True, "jump": form}


def form_nodes(form: str, ending: Node, domain: Domain, words: Vocabulary, draft: Draft) -> list[Node]:
    """The form, which asks for its first empty slot or else goes on with `ending`."""
    validator, next_slot = domain.validator(form), f"first_unset({_arguments(form, domain)})"
    start: Node = {"name": form, "when": False, "record": form}
    values = first_values(form, domain, words)
    if validator:
        next_slot = f"requested_slot if form_validation.chose_question else {next_slot}"
    asking = {"active_loop": form, "requested_slot": f"{{{{ {next_slot} }}}}"}
    done = {"name": f"{form} done", **ending, "set": {"active_loop": None, **ending.get("set", {})}}
    done = {key: done[key] for key in dict.fromkeys(["name", "set", *done])}
    choice = {"wait": False, "then": [*_questions(form, domain, draft), done]}
    if not validator:
        return [start | {"set": values | asking} | choice]
    start |= {"set": values | {"form_validation": None}, "do": validator, "jump": f"{form} asks"}
    return [start, {"name": f"{form} asks", "when": False, "set": asking} | choice]


def shared_nodes(domain: Domain) -> Iterator[Node]:
    if cases := [{"when": among("active_loop", [form]), "jump": form} for form in domain.forms]:
        about = "After an interruption, the form that is active asks again. Without one, the turn ends."
        yield {COMMENT: [about], "name": BACK_TO_FORM, "when": False, "cases": cases}
    if any(domain.validator(form) not in (None, form) for form in domain.forms):
        cases = [_asking(slot, prompt) for slot in domain.slots if (prompt := _prompt([slot], domain))]
        yield {"name": _OTHER_QUESTIONS, "when": False, "record": ""} | ({"cases": cases} if cases else {})


def two_stage_nodes(ending: Node, domain: Domain) -> list[Node]:
    """Offer the likeliest intent, then ask for other words, then give up. Any other message goes to the top."""
    likeliest = "{{ message.ranking[0].intent }}"
    buttons = [{"label": "Yes", "intent": likeliest}, {"label": "No", "intent": "out_of_scope"}]
    domain.intents.setdefault("out_of_scope", {})
    offer: Node = {"say": f"Did you mean '{likeliest}'?", "buttons": buttons}
    offer = {"do": ASK_AFFIRMATION} if ASK_AFFIRMATION in domain.actions else offer
    stage, give_up = {"record": TWO_STAGE, "aside": True}, f"{TWO_STAGE} gives up"

    def offering(then: list[Node]) -> Node:
        return {"fallback": True} | stage | offer | {"then": then}

    again: list[Node] = [
        {"name": "refused twice", "when": 'intent in [none, "out_of_scope"]', "jump": give_up}
    ]
    rephrase: Node = {
        "name": "ask to rephrase",
        "intent": "out_of_scope",
        **stage,
        "do": "action_default_ask_rephrase",
    }
    rephrase["then"] = [
        {"name": "rephrased in vain", "when": "intent is none"} | offering(again),
    ]
    first = [rephrase, {"name": "not understood twice", "when": "intent is none", "jump": give_up}]
    last = {"name": give_up, "when": False, "fallback": True, **stage, "do": DEFAULT_FALLBACK, "wait": False}
    return [
        {"name": TWO_STAGE, "when": False} | offering(first),
        last | {"then": [{"name": f"{TWO_STAGE} done", **ending}]},
    ]


def _arguments(form: str, domain: Domain) -> str:
    return ", ".join(quoted(names.variable(slot)) for slot in domain.forms[form].slots)


def _questions(form: str, domain: Domain, draft: Draft) -> Iterator[Node]:
    required, validator = domain.forms[form].slots, domain.validator(form)
    if validator == form:  # A form that is all code asks its own questions.
        yield {"name": f"{form} waits", "when": "requested_slot"}
        return
    extra = [slot for slot in domain.slots if validator and _prompt([f"{form}_{slot}"], domain)]
    for slot in dict.fromkeys([*required, *extra]):
        if not (prompt := _prompt([f"{form}_{slot}", slot], domain)):
            why = f'the form "{form}" has no "utter_ask_{slot}", so it waits in silence.'
            draft.notice(domain.forms[form].where, why)
        yield {"name": f"{form} asks for {slot}"} | _asking(slot, prompt) | ({"record": ""} if prompt else {})
    if validator:
        yield {"name": f"{form} asks for another slot", "when": "requested_slot", "jump": _OTHER_QUESTIONS}


def _asking(slot: str, prompt: str | None) -> Node:
    return {"when": among("requested_slot", [names.variable(slot)])} | ({"do": prompt} if prompt else {})


def _prompt(endings: list[str], domain: Domain) -> str | None:
    wanted = (f"{kind}_ask_{ending}" for ending in endings for kind in ("action", "utter"))
    return next((name for name in wanted if name in domain.actions or name in domain.responses), None)
