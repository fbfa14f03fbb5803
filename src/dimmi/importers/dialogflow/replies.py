"""What an intent says, with `$parameter` and `#context.parameter` as templates."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from dimmi.importers import names
from dimmi.importers.dialogflow import messages
from dimmi.importers.dialogflow.export import Intent, Parameter
from dimmi.importers.draft import Draft
from dimmi.importers.shapes import lone, one_of, with_texts
from dimmi.importers.slots import Slots
from dimmi.names import base_language

_NAME = r"[A-Za-z0-9_]+(?:-[A-Za-z0-9_]+)*"
_REFERENCE = re.compile(rf"\$\{{([^{{}}]*)\}}|(?:\$|#({_NAME})\.)({_NAME})(?:\.([A-Za-z][\w-]*))?")


@dataclass(frozen=True)
class Speaker:
    """Writes the texts of one intent."""

    slots: Slots
    intent: Intent
    node: dict[str, Any]
    variables: dict[str, str]
    """The variable of each of the intent's parameters."""
    held: dict[str, dict[str, str]]
    """The same for each context and event, by its name in lower case."""
    language: str

    @property
    def draft(self) -> Draft:
        return self.slots.draft

    def lose(self, what: str) -> None:
        self.draft.lose(self.intent.where, what, self.node)

    def template(self, text: str, read: list[str] | None = None) -> str:
        """With `read`, which takes the expressions that it prints, the template is for a person to read."""
        out, done = "", 0
        for found in _REFERENCE.finditer(text):
            if found[1] is not None:  # How an author writes a plain dollar.
                out += names.literal(f"{text[done : found.start()]}${found[1]}")
                done = found.end()
            elif expression := self._expression(found, spoken=read is not None):
                out += names.literal(text[done : found.start()]) + f"{{{{ {expression} }}}}"
                done = found.end()
                if read is not None:
                    read.append(expression)
        return out + names.literal(text[done:])

    def _expression(self, found: re.Match[str], spoken: bool = False) -> str | None:
        _, holder, name, field = found.groups()
        if holder is None and name not in self.variables:
            return None
        # "page#part.two" is an address, and "#1.Press" is a numbered step.
        in_address = "/" in found.string[: found.start()].rpartition(" ")[2]
        if holder and holder.lower() not in self.held and (in_address or holder.isdecimal()):
            return None
        variable = (self.held.get(holder.lower(), {}) if holder else self.variables).get(
            name, names.variable(name)
        )
        if variable not in self.slots.types:
            self.draft.host_variable(variable)
        value, entity = names.reference(variable), self.slots.types.get(variable)
        # A duration's value is its seconds, and an amount's has no currency.
        if field == "original" or (spoken and not field and entity in ("duration", "money")):
            alike = [other for other in self.variables.values() if self.slots.types[other] == entity]
            alone = entity and not holder and len(alike) == 1
            return f"words_of({names.quoted(entity)}) or {value}" if alone else value
        if field and field != "name":
            self.lose(f"the part of a value in {found[0]}. The whole value stands in its place.")
        return value

    def default(self, parameter: Parameter) -> str | None:
        """The value of a parameter that the message leaves empty. A context lends one only while it lasts."""
        own = parameter.value.startswith("$") and not self.intent.copies(parameter)
        text = parameter.default_value if own else parameter.value or parameter.default_value
        found = _REFERENCE.fullmatch(text.strip())
        if (
            found
            and found[2]
            and found[2].lower() not in (*self.intent.contexts, *(e.name.lower() for e in self.intent.events))
        ):
            return f"{{{{ {self._expression(found)} if {names.reference(found[2].lower(), 'contexts')} }}}}"
        return self.template(text) or None

    def prompt(self, parameter: Parameter) -> Any:
        texts = defaultdict(list)
        for prompt in parameter.prompts:
            if prompt.value.strip():
                texts[prompt.lang or self.language].append(self._text(prompt.value))
        by_language = {language: one_of(variants) for language, variants in texts.items()}
        return self._by_language(by_language) or f"What is the {names.literal(parameter.name)}?"

    def replies(self) -> Any:
        response = self.intent.response
        found: dict[str, dict[str, list[messages.Saying]]] = defaultdict(lambda: defaultdict(list))
        for message in response.messages or [{"speech": response.speech}]:
            platform = message.get("platform") or ""
            if (sayings := messages.exported(message)) is None:
                self.lose(f'a {platform or "default"} reply of the type "{message.get("type")}".')
            elif message.get("condition"):
                self.lose(f"a reply under the condition {message['condition']}.")
            else:
                found[names.language(message.get("lang") or "") or self.language][platform] += sayings
        by_language = {}
        for language, by_platform in found.items():
            sayings, lender = messages.chosen(by_platform)
            for platform, own in by_platform.items():
                if unsaid := [saying for saying in own if saying not in sayings]:
                    part = "other replies" if platform == lender else "own replies"
                    self.lose(f"its {part} for {platform} ({len(unsaid)}). Every channel gets the same ones.")
            if replies := list(map(self._reply, messages.joined(sayings))):
                by_language[language] = lone(replies)
        return self._by_language(by_language)

    def _by_language(self, said: dict[str, Any]) -> Any:
        for language in [code for code in said if base_language(code) not in self.slots.languages]:
            del said[language]
            self.draft.notice(f"replies in {language}", "Left out, as the agent no longer has that language.")
        return said.get(self.language) if said.keys() <= {self.language} else said

    def _text(self, text: str, read: list[str] | None = None) -> str:
        return self.draft.reply(self.template(text.strip(), [] if read is None else read), self.intent.where)

    def _reply(self, saying: messages.Saying) -> Any:
        reply = {
            key: with_texts(value, self.template)
            for key, value in saying.items()
            if key not in ("variants", "text")
        }
        if "buttons" in reply:
            reply["buttons"] = [button if len(button) > 1 else button["label"] for button in reply["buttons"]]
        variants = saying.get("variants") or ([saying["text"]] if "text" in saying else [])
        if len(variants) > 1:
            return {"random": self._variants(variants), **reply}
        if variants:
            return {"text": self._text(variants[0]), **reply} if reply else self._text(variants[0])
        return reply

    def _variants(self, texts: list[str]) -> list[Any]:
        """Dialogflow passes over a variant that would print an empty parameter."""
        sure = {names.reference(self.variables[p.name]) for p in self.intent.parameters if p.required}
        variants: list[Any] = []
        for text in texts:
            read: list[str] = []
            template = self._text(text, read)
            values = dict.fromkeys(expression.rpartition(" or ")[2] for expression in read)
            needs = " and ".join(f"{value} != none" for value in values if value not in sure)
            variants.append({"when": needs, "text": template} if needs else template)
        return variants
