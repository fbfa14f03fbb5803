"""A bot on its way from another platform: its file as plain data, and what its owner has to be told."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from dimmi.bot.examples import dashed
from dimmi.bot.saving import COMMENT
from dimmi.importers import names
from dimmi.importers.html import markdown
from dimmi.names import free_name
from dimmi.nlu.markup import escaped
from dimmi.nlu.patterns import entity_pattern
from dimmi.turn import MAX_TEXT


@dataclass(frozen=True, slots=True)
class Remark:
    where: str
    """The place in the export."""
    what: str

    def as_loss(self) -> str:
        return f"NOT IMPORTED ({self.where}): {self.what}"


@dataclass(frozen=True, slots=True)
class Mark:
    """A slot in an example. `text[start:end]` is its words."""

    start: int
    end: int
    slot: str
    value: str | None = None


@dataclass
class Draft:
    platform: str
    tree: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Any] = field(default_factory=dict)
    """Other files by their path in the folder, each a text or data to write as YAML."""
    intents: int | None = None
    """With `examples`, the platform's own count where it differs: LUIS counts "None", which is `out_of_scope`."""
    examples: int | None = None
    needs_examples: bool = True
    losses: list[Remark] = field(default_factory=list)
    notices: list[Remark] = field(default_factory=list)
    confidence_conditions: list[Remark] = field(default_factory=list)
    host_variables: set[str] = field(default_factory=set)
    environment: dict[str, str] = field(default_factory=dict)
    """Each environment variable that stands for a credential, and where the export has that."""

    def lose(self, where: str, what: str, at: dict[str, Any] | None = None) -> None:
        """A loss is marked above the mapping `at`, or else at the head of the bot's file."""
        self.losses.append(loss := Remark(where, what))
        if at is not None:
            self.comment(at, loss.as_loss())

    def notice(self, where: str, what: str) -> None:
        self.notices.append(Remark(where, what))

    def comment(self, at: dict[str, Any], text: str) -> None:
        at[COMMENT] = list(dict.fromkeys([*at.get(COMMENT, ()), text]))

    def host_variable(self, name: str) -> None:
        self.host_variables.add(name)

    def confidence(self, where: str, condition: str) -> None:
        self.confidence_conditions.append(Remark(where, condition))

    def secret(self, label: str, where: str) -> str:
        """The name of an environment variable for a credential.

        The prefix keeps a stranger's export from naming a variable that holds another program's secret.
        """
        stem = "BOT_" + (re.sub(r"[^A-Z0-9]+", "_", label.upper()).strip("_") or "SECRET")
        return free_name(stem, lambda name: self.environment.setdefault(name, where) != where)

    def hidden(self, label: str, where: str) -> str:
        """The same as a reference, for a webhook's address, headers or body."""
        return f"${{{self.secret(label, where)}}}"

    def address(self, url: str, where: str) -> str:
        """A webhook's address, less the credentials in it. Any value of its query may be one."""
        seen = Counter[str]()

        def hidden(label: str) -> str:
            seen[label] += 1
            which = f"{label} {seen[label]}" if seen[label] > 1 else label
            return self.hidden(label, f"{where}, {which} in the address")

        def safe(found: re.Match[str]) -> str:
            name, sign, value = found[0].partition("=")
            if not sign or (not value.strip("=") and len(name) >= 16):  # A token alone, perhaps in Base64.
                return hidden("query")
            return f"{name}={value and hidden(name)}"

        url = re.sub(r"(?<=://)[^/?#]+(?=@)", lambda _: hidden("login"), url.replace("${", "$%7B"))
        start, mark, query = url.partition("?")
        return start + mark + re.sub("[^&]+", safe, query)

    def reply(self, text: str, where: str) -> str:
        safe, stripped = markdown(text)
        if stripped:
            self.notice(where, f"HTML was stripped, and its words kept: {', '.join(stripped)}.")
        return safe

    def intent(self, name: str) -> None:
        self.tree.setdefault("intents", {}).setdefault(name, {})

    def example(
        self, intent: str | None, text: str, marks: Iterable[Mark] = (), language: str | None = None
    ) -> None:
        """An example of an intent, or of what is out of scope."""
        if intent is None:
            examples = self.tree.setdefault("out_of_scope", {})
        else:
            self.intent(intent)
            examples = self.tree["intents"][intent]
        where = f'intent "{intent}"' if intent else "counterexamples"
        line, unmarked = marked(text, marks)
        for mark in unmarked:
            self.lose(where, f'the mark of "{mark.slot}" in "{text}", which is empty or overlaps another.')
        if not line or len(line) > MAX_TEXT:
            self.lose(where, f'an example that is empty or over {MAX_TEXT:,} characters: "{line[:60]}".')
        else:
            examples.setdefault(language or "", []).append(line)

    def entity(self, name: str, values: Mapping[str, Iterable[str]]) -> None:
        known = self.tree.setdefault("entities", {}).setdefault(name, {})
        for value, synonyms in values.items():
            if value := value.strip():
                merged = dict.fromkeys([*known.get(value, ()), *map(str.strip, synonyms)])
                known[value] = [synonym for synonym in merged if synonym and synonym != value]

    def pattern(self, name: str, pattern: str, where: str) -> None:
        known = self.tree.get("patterns", {}).get(name)
        whole = f"{known}|{pattern}" if known else pattern
        try:
            entity_pattern(pattern)
            entity_pattern(whole)
        except regex.error as error:
            self.lose(where, f"the pattern {pattern}, which is not a regular expression here: {error}.")
        else:
            self.tree.setdefault("patterns", {})[name] = whole


def marked(text: str, marks: Iterable[Mark]) -> tuple[str, list[Mark]]:
    """The line for an example, and the marks that it cannot hold."""
    line, done, unmarked = "", 0, []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        words, slot = text[mark.start : mark.end], names.slot(mark.slot)
        if mark.start < done or not words.strip() or not slot or re.search(r"[\[\]]", words):
            unmarked.append(mark)
            continue
        start, words = mark.start + len(words) - len(words.lstrip()), words.strip()
        value = mark.value and mark.value.strip()
        named = f":{value}" if value and value != words and not re.search(r"[()]", value) else ""
        line += f"{escaped(text[done:start])}[{words}]({slot}{named})"
        done = start + len(words)
    return dashed(" ".join((line + escaped(text[done:])).split())), unmarked
