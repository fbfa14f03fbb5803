"""Run a skill's own JSON as Watson's manual describes, to know what an imported bot has to do.

It is no Watson: it has no digressions, and it does not judge what the manual leaves open.
"""

import re
from dataclasses import dataclass, field

from watson_values import Unjudged, shown

MAX_VISITS = 50


class Tree:
    def __init__(self, nodes):
        self.nodes = {node["dialog_node"]: node for node in nodes}
        after = {(node.get("parent"), node.get("previous_sibling")): node for node in nodes}
        self._children = {}
        for parent in {node.get("parent") for node in nodes}:
            self._children[parent], node = [], after.get((parent, None))
            while node:
                self._children[parent].append(node)
                node = after.get((parent, node["dialog_node"]))

    def under(self, node, *kinds):
        children = self._children.get(node and node["dialog_node"], [])
        return [child for child in children if kind_of(child) in (kinds or ("standard", "frame", "folder"))]

    def onward(self, node):
        """A node and what is tried after it, which goes on past the end of a folder."""
        parent = self.nodes.get(node.get("parent"))
        siblings = self.under(parent)
        later = self.onward(parent)[1:] if parent and kind_of(parent) == "folder" else []
        return siblings[siblings.index(node) :] + later


def kind_of(node):
    return node.get("event_name") or node.get("type") or "standard"


def variable_of(slot):
    if not slot.get("variable"):
        raise Unjudged("when a slot without a variable counts as filled")
    return slot["variable"].lstrip("$")


@dataclass
class Turn:
    visited: list = field(default_factory=list)
    ran: set = field(default_factory=set)
    """Also the slots, handlers and conditional responses."""
    texts: list = field(default_factory=list)
    """For each reply, its variants."""
    others: list = field(default_factory=list)
    """Payloads, pictures, pauses and the labels of buttons."""
    results: list = field(default_factory=list)
    waiting: tuple | None = None


class Conversation:
    def __init__(self, tree, world, answers):
        """`answers` has what a webhook returns for each variable."""
        self.tree, self.world, self.answers = tree, world, answers
        self.frame = self.focus = None

    def turn(self, start):
        self.done = Turn()
        if self.frame:
            self.visit(self.frame)
            self.fill(self.frame)
        else:
            self.try_each(self.tree.onward(start))
        return self.done

    def first(self, nodes, blank=True):
        for node in nodes:
            condition = (node.get("conditions") or "").strip()
            holds = not node.get("disabled") and (
                self.world.holds(condition) if condition else blank or kind_of(node) == "folder"
            )
            if holds and kind_of(node) != "folder":
                return node
            if holds and (inner := self.first(self.tree.under(node), blank)):
                self.done.ran.add(node["dialog_node"])
                return inner
        return None

    def try_each(self, nodes):
        if node := self.first(nodes, blank=False):
            self.fire(node)

    def visit(self, node):
        self.done.visited.append(node["dialog_node"])
        if len(self.done.visited) > MAX_VISITS:
            raise Unjudged("a loop")

    def fire(self, node):
        if node.get("disabled") or kind_of(node) == "folder":
            raise Unjudged("a jump to the reply of a folder or of a node that is off")
        if kind_of(node) == "frame" and node["dialog_node"] in self.done.visited:
            raise Unjudged("whether a node's slots take the same message twice")
        self.visit(node)
        self.done.ran.add(node["dialog_node"])
        self.skipped = []
        (self.fill if kind_of(node) == "frame" and self.tree.under(node, "slot") else self.respond)(node)

    def respond(self, node):
        self.frame = self.focus = None
        step = self.run(node)
        own = self.run(self.first(self.tree.under(node, "response_condition")))
        step = own if own.get("dialog_node") or own.get("behavior") == "skip_user_input" else step
        if step.get("behavior") == "skip_user_input":
            self.try_each(self.tree.under(node))
        elif not self.jump(step) and self.tree.under(node):
            self.done.waiting = ("under", node["dialog_node"])

    def jump(self, step):
        if step.get("behavior", "jump_to") != "jump_to" or not step.get("dialog_node"):
            return False
        target, self.frame, self.focus = self.tree.nodes[step["dialog_node"]], None, None
        if step["selector"] == "body":
            self.fire(target)
        elif step["selector"] == "condition":
            self.try_each(self.tree.onward(target))
        else:
            self.done.waiting = ("at", target["dialog_node"])
        return True

    def run(self, node):
        """A node's variables, calls and output. Returns its next step."""
        if not node:
            return {}
        self.done.ran.add(node["dialog_node"])
        context = self.world.context
        for name, value in (node.get("context") or {}).items():
            context[name] = _merged(context.get(name), self.world.filled(value))
        for action in node.get("actions") or ():
            if action.get("type", "client") == "client":
                raise Unjudged("a client's action")
            name = action["result_variable"].removeprefix("$").removeprefix("context.")
            context[name] = self.answers.get(name)
            self.done.results.append(context[name])
        self.speak(dict(node.get("output") or {}))
        return node.get("next_step") or node.get("go_to") or {}

    def speak(self, output):
        def said(text):
            return shown(self.world.filled(text, intents=False))

        text, generic = output.pop("text", None), output.pop("generic", None) or []
        texts = (
            [] if any(each.get("values") for each in generic) else text if isinstance(text, list) else [text]
        )
        for each in [*(t if isinstance(t, dict) else {"values": [t]} for t in texts), *generic]:
            caption = said("\n".join(filter(None, [each.get("title"), each.get("description")])))
            match each.get("response_type", "text"):
                case "text":
                    values = [v.get("text") if isinstance(v, dict) else v for v in each.get("values") or ()]
                    lines = each.get("selection_policy") == "multiline"
                    self.done.texts.append([said("\n".join(values))] if lines else list(map(said, values)))
                case "option":
                    self.done.texts.append([caption])
                    self.done.others += [said(option["label"]) for option in each["options"]]
                case "image":
                    self.done.texts.append([caption])
                    self.done.others.append(said(each["source"]))
                case "pause":
                    self.done.others += [each["time"] / 1000] if each.get("time") else []
                case kind:
                    raise Unjudged(kind)
        if output:
            self.done.others.append(self.world.filled(output))

    def enabled(self, frame):
        for slot in self.tree.under(frame, "slot"):
            self.world.names["slot_in_focus"] = slot is self.focus
            if self.first([slot]):
                yield slot

    def note_progress(self, frame):
        slots = [slot for slot in self.tree.under(frame, "slot") if self.prompts(slot)]
        values = [self.world.context.get(variable_of(slot)) for slot in slots if not slot.get("conditions")]
        self.world.names |= {"all_slots_filled": None not in values, "has_skipped_slots": bool(self.skipped)}

    def prompts(self, parent):
        return [
            each for each in self.tree.under(parent, "focus") if _speaks(each) and not each.get("disabled")
        ]

    def take(self, frame):
        """Give the message to each slot. Returns the steps of those that took it."""
        context, steps, used = self.world.context, [], set()
        asked = self.focus and _entities(self.tree.under(self.focus, "input"))
        for slot in self.enabled(frame):
            check = self.first(self.tree.under(slot, "input"), blank=False)
            name, entities = variable_of(slot), _entities([check] if check else [])
            if not check or f"${name}" in used or entities & used:
                continue
            if asked and entities & asked and variable_of(self.focus) != name:
                continue
            others = [s for s in self.tree.under(frame, "slot") if variable_of(s) != name]
            shared = any(entities & _entities(self.tree.under(other, "input")) for other in others)
            spare = any(len(self.world.mentions(entity[1:])) > 1 for entity in entities)
            if shared and (spare or (slot is not self.focus and context.get(name) is not None)):
                raise Unjudged("which of two slots a spare value goes to")
            used |= {f"${name}", *entities}
            before = context.get(name)
            self.run(check)
            self.done.ran.add(slot["dialog_node"])
            self.note_progress(frame)
            self.world.names["event"] = {"previous_value": before, "current_value": context.get(name)}
            steps.append(step := self.run(self.first(self.tree.under(slot, "filled"))))
            if step.get("behavior") == "reprompt":
                context[name] = None
            if step.get("behavior") in ("skip_all_slots", "jump_to"):
                break
        return steps

    def fill(self, frame):
        context, starting = self.world.context, self.frame is None
        steps = self.take(frame)
        self.note_progress(frame)
        if not starting and (handler := self.first(self.tree.under(frame, "generic"))):
            steps.append(self.run(handler))
        if not starting and not steps:
            if frame.get("digress_out_slots", "not_allowed") != "not_allowed":
                other = self.first(self.tree.under(None), blank=False)
                if other and other["conditions"].strip() != "anything_else":
                    raise Unjudged("a digression")
            self.world.names["slot_in_focus"] = True
            missed = self.first(self.tree.under(self.focus, "nomatch"))
            steps.append(
                self.run(missed) or ({"behavior": "get_user_input"} if missed and _speaks(missed) else {})
            )
        behaviors = {step.get("behavior") for step in steps}
        if any(self.jump(step) for step in steps):
            return
        self.skipped += [self.focus] if "skip_slot" in behaviors else []
        missing = [
            slot
            for slot in self.enabled(frame)
            if self.prompts(slot) and context.get(variable_of(slot)) is None and slot not in self.skipped
        ]
        self.skipped += missing if "skip_all_slots" in behaviors else []
        self.note_progress(frame)
        if not missing or "skip_all_slots" in behaviors:
            self.respond(frame)
            return
        self.frame, self.focus, self.done.waiting = frame, missing[0], ("slot", variable_of(missing[0]))
        empty = all(context.get(variable_of(slot)) is None for slot in self.tree.under(frame, "slot"))
        if "get_user_input" not in behaviors:
            self.run(self.first((starting and empty and self.prompts(frame)) or self.prompts(self.focus)))


def _entities(checks):
    conditions = [check.get("conditions") or "" for check in checks]
    return {
        name for each in conditions if "slot_in_focus" not in each for name in re.findall(r"^@[\w-]+$", each)
    }


def _speaks(node):
    """Whether it has more output than the blanks that the editor leaves."""

    def any_in(value):
        if isinstance(value, dict):
            value = [each for key, each in value.items() if key not in ("selection_policy", "response_type")]
        return any(map(any_in, value)) if isinstance(value, list) else value not in (None, "")

    return any_in(node.get("output"))


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
