"""A policy as a bot's `dialog`: a node for each intent, with a child for each situation that differs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dimmi.bot.saving import Noted
from dimmi.importers.draft import Draft
from dimmi.importers.rasa import forms
from dimmi.importers.rasa.cases import Point
from dimmi.importers.rasa.conditions import all_of, condition_of
from dimmi.importers.rasa.domain import (
    DEACTIVATE,
    DEFAULT_FALLBACK,
    RESTART,
    SESSION_START,
    TWO_STAGE,
    Domain,
)
from dimmi.importers.rasa.filling import custom_mappings
from dimmi.importers.rasa.forms import Node
from dimmi.importers.rasa.learning import Branch
from dimmi.importers.rasa.nlu import Vocabulary
from dimmi.importers.rasa.policy import Policy
from dimmi.importers.rasa_payloads import FALLBACK_INTENT
from dimmi.importers.shapes import filled, lone
from dimmi.importers.starter import apology

_VALIDATE_MAPPINGS = "action_validate_slot_mappings"
_BUILT_IN_INTENTS = {"restart": RESTART, "back": "action_back", "session_start": SESSION_START}


class Dialog:
    def __init__(self, policy: Policy, domain: Domain, words: Vocabulary, draft: Draft) -> None:
        self.policy, self.domain, self.words, self.draft = policy, domain, words, draft
        steps = (*domain.actions, *domain.responses, *domain.forms, *policy.forks)
        # An action server's follow-up finds a node by the action's name, which no other node may have.
        self.names = Counter(dict.fromkeys((*steps, forms.BACK_TO_FORM, "anything else"), 1))

    def nodes(self, last_resort: str | None) -> list[Node]:
        """`last_resort` is the action for a message that no rule or story knows."""
        anything_else = self.doing(Branch((last_resort,) if last_resort else ()))
        if not last_resort:
            why = "The original had no `utter_default`, and said nothing here."
            anything_else = {"say": Noted(apology(self.draft), why)} | anything_else
        sections = {
            "Actions that see every message first.": list(self.preparations()),
            "Answers to a form's question. A message that fills no slot goes on to the nodes below.": [
                forms.answer_node(form, self.domain) for form in self.domain.forms
            ],
            "Rules and stories, by intent. The first child whose `when` holds replies: rules come first, then "
            "the longest history, then the intent's usual reply. `after(...)` tests the latest intents and actions, "
            "and `aside` hides a turn from it.": list(self.intents()),
            "Forms, and actions whose outcome decides what follows. Only a jump leads here.": list(
                self.forks()
            ),
            "Messages that nothing above takes.": [
                *self.not_understood(),
                {"name": "anything else", "fallback": True, "aside": True} | anything_else,
            ],
        }
        for comment, nodes in sections.items():
            if nodes:
                self.draft.comment(nodes[0], comment)
        return [node for nodes in sections.values() for node in nodes]

    def preparations(self) -> Iterator[Node]:
        actions = {SESSION_START: "message.first"} if SESSION_START in self.domain.actions else {}
        actions |= custom_mappings(self.domain, self.words)
        actions |= {_VALIDATE_MAPPINGS: ""} if _VALIDATE_MAPPINGS in self.domain.actions else {}
        for action, when in actions.items():
            node: Node = {"name": self.named(f"first {action}")} | filled({"when": when})
            yield node | {"record": "", "do": {"action": action, "optional": True}, "wait": False}

    def intents(self) -> Iterator[Node]:
        choices = {p.name: branches for p, branches in self.policy.branches.items() if p.kind == "intent"}
        choices |= {
            name: [Branch((act,))] for name, act in _BUILT_IN_INTENTS.items() if name in self.domain.intents
        }
        choices.pop(FALLBACK_INTENT, None)
        # The intents of an `or` share a node.
        alike: dict[object, list[str]] = {}
        for intent, branches in choices.items():
            self.domain.intents.setdefault(intent, {})
            shape = (
                tuple(replace(branch, rule=None) for branch in branches),
                tuple(not b.rule for b in branches),
            )
            alike.setdefault(shape, []).append(intent)
        for intents in alike.values():
            name, branches = self.named(intents[0]), choices[intents[0]]
            head = ({"name": name} if name != intents[0] or intents[1:] else {}) | {"intent": lone(intents)}
            if branches:
                yield head | self.choosing(name, branches, on_message=True)

    def not_understood(self) -> Iterator[Node]:
        if branches := self.policy.branches.get(Point("intent", FALLBACK_INTENT)):
            body = self.choosing(name := self.named(FALLBACK_INTENT), branches, on_message=True)
            when = all_of(["intent is none", body.pop("when", None)])
            yield {"name": name, "when": when, "fallback": True} | body

    def forks(self) -> Iterator[Node]:
        for action in sorted(self.policy.forks, key=lambda action: (action not in self.domain.forms, action)):
            branches = self.policy.branches.get(Point("action", action), [])
            if not branches or not branches[-1].is_plain:
                branches = [*branches, Branch(())]
            ending = self.choosing(action, branches, form_ended=action in self.domain.forms)
            if action in self.domain.forms:
                yield from forms.form_nodes(action, ending, self.domain, self.words, self.draft)
            elif action == TWO_STAGE and self.domain.is_form(action):
                yield from forms.two_stage_nodes(ending, self.domain)
            else:
                own = self.steps((action,))
                following = {"wait": False, "then": [{"name": self.named(f"after {action}"), **ending}]}
                yield {"name": action, "when": False} | own | (ending if "then" in ending else following)
        yield from forms.shared_nodes(self.domain)

    def choosing(
        self, parent: str, branches: Sequence[Branch], on_message: bool = False, form_ended: bool = False
    ) -> Node:
        children = []
        for branch in branches:
            when = condition_of(branch, self.domain, self.words)
            aside = {"aside": True} if on_message and self.is_aside(branch) else {}
            children.append(filled({"when": when}) | aside | self.doing(branch, form_ended))
        if len(children) == 1:
            return children[0]
        titles = (self.named(_title(parent, branch)) for branch in branches)
        return {
            "wait": False,
            "then": [{"name": t} | child for t, child in zip(titles, children, strict=True)],
        }

    def is_aside(self, branch: Branch) -> bool:
        """Rasa hides from the stories a turn that only a rule knows, and forgets one that its fallback took."""
        unknown = not {*branch.actions} & (self.policy.in_history | self.policy.forks)
        return bool(branch.rule and unknown) or DEFAULT_FALLBACK in branch.actions

    def doing(self, branch: Branch, form_ended: bool = False) -> Node:
        actions = branch.actions
        if actions and actions[-1] in self.policy.forks:
            return self.steps(actions[:-1]) | {"jump": actions[-1]}
        node = self.steps(actions)
        in_no_form = (
            form_ended or branch.loop_stated or not self.domain.forms or node.keys() & {"set", "restart"}
        )
        return node if in_no_form else node | {"jump": forms.BACK_TO_FORM}

    def steps(self, actions: tuple[str, ...]) -> Node:
        rasas = {*actions} - {*self.domain.actions}
        node: Node = {"set": {"active_loop": None, "requested_slot": None}} if DEACTIVATE in rasas else {}
        node |= {"do": lone(list(actions))} if actions else {}
        return node | ({"restart": True} if rasas & {RESTART, SESSION_START} else {})

    def named(self, wanted: str) -> str:
        self.names[wanted] += 1
        return wanted if self.names[wanted] == 1 else self.named(f"{wanted} {self.names[wanted]}")


def _title(parent: str, branch: Branch) -> str:
    if branch.rule:
        return " ".join(branch.rule.story.name.split())
    steps = [steps[0] for steps in branch.history if steps != (parent,)]
    parts = [f"after {steps[-1]}"] if steps else []
    parts += [f"in {branch.loop}"] if branch.loop and branch.loop not in steps[-1:] else []
    parts += [f"with {fact.name}" for fact, _ in branch.facts[:1]]
    return " ".join([parent, *(parts or ["otherwise"])])
