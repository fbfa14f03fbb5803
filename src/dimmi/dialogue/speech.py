"""Turn what a bot's file says into replies and buttons."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from dimmi.bot import markdown
from dimmi.bot.replies import Choice, Saying
from dimmi.dialogue.results import Said
from dimmi.dialogue.state import Offer
from dimmi.dialogue.walk import Failed, Walk
from dimmi.dialogue.wording import built_in
from dimmi.names import base_language
from dimmi.turn import Button, Reply

MAX_REPLIES = 100
"""In one turn."""
MAX_NESTING = 20
MAX_SAYINGS = 10_000
"""Responses that use each other several times could multiply without end, and say nothing."""

T = TypeVar("T")


def say(walk: Walk, sayings: Iterable[Saying], choices: Sequence[Choice] = (), depth: int = 0) -> bool:
    """Whether anything was said. The buttons go under the last of it."""
    before = len(walk.replies)
    for saying in sayings:
        if walk.holds(saying.when):
            _say(walk, saying, depth)
    if said := len(walk.replies) > before:
        offer_choices(walk, choices)
    return said


def say_wording(walk: Walk, occasion: str) -> bool:
    return say(walk, wording(walk, occasion))


def wording(walk: Walk, occasion: str) -> Any:
    own = getattr(walk.bot.file.wording, occasion)
    return getattr(built_in(walk.language), occasion) if own is None else own


def say_response(walk: Walk, name: str, depth: int = 0) -> None:
    if name not in walk.bot.file.responses:
        raise Failed(f'there is no response "{name[:100]}"')
    say(walk, walk.bot.file.responses[name], depth=depth + 1)


def say_for_action(walk: Walk, said: Said) -> None:
    if said.use:
        with walk.scope.showing({**said.values, "variables": {**walk.variables, **said.values}}):
            say_response(walk, said.use)
    if said.reply:
        links = tuple(
            button for button in said.reply.buttons if button.url and markdown.is_safe_url(button.url)
        )
        # An action's text may come from anywhere, so it is never markup.
        add(walk, replace(said.reply, buttons=links, image=_safe(said.reply.image), html=None))
    offer(walk, said.offers)


def add(walk: Walk, reply: Reply) -> None:
    if len(walk.replies) >= MAX_REPLIES:
        raise Failed(f"more than {MAX_REPLIES} replies in one turn")
    walk.replies.append(reply)
    walk.note("reply", None, reply.text)


def offer(walk: Walk, offers: Sequence[Offer]) -> None:
    """Put buttons under the last reply."""
    walk.offers += offers
    _put_under(walk, [Button(each.label, each.value) for each in offers])


def hand_off(walk: Walk, details: Mapping[str, Any]) -> None:
    if not walk.replies:
        add(walk, Reply(""))
    walk.replies[-1] = replace(walk.replies[-1], handoff=details)


def translated(walk: Walk, versions: Mapping[str, T]) -> T:
    """The version for the user's language, or a kindred one, or else the bot's first."""
    base = base_language(walk.language)
    kindred = (code for code in versions if base_language(code) == base)
    return next(
        versions[c]
        for c in (walk.language, *kindred, "", *walk.bot.file.language, *versions)
        if c in versions
    )


def _say(walk: Walk, saying: Saying, depth: int) -> None:
    walk.sayings += 1
    if depth > MAX_NESTING or walk.sayings > MAX_SAYINGS:
        raise Failed("responses use each other without end")
    before = len(walk.replies)
    if (reply := _reply(walk, saying)) != Reply(""):
        add(walk, reply)
    say(walk, saying.say, depth=depth + 1)
    if saying.languages:
        say(walk, translated(walk, saying.languages), depth=depth + 1)
    if variants := _eligible(walk, saying.random):
        _say(walk, walk.setting.chance.choice(variants), depth + 1)
    if variants := _eligible(walk, saying.cycle):
        # By content, so that the count outlives edits elsewhere in the bot.
        key = f"{zlib.crc32(f'{walk.fired[-1:]}{saying.model_dump(exclude_defaults=True)!a}'.encode()):x}"
        number = walk.cycles.pop(key, 0) % len(variants)
        if number + 1 < len(variants):
            walk.cycles[key] = number + 1
        _say(walk, variants[number], depth + 1)
    if saying.use:
        say_response(walk, walk.render(saying.use), depth)
    if saying.buttons and len(walk.replies) == before:
        add(walk, Reply(""))
    offer_choices(walk, saying.buttons)


def _eligible(walk: Walk, variants: Sequence[Saying]) -> list[Saying]:
    """A variant that fits the occasion beats those that fit any."""
    return [v for v in variants if v.when and walk.holds(v.when)] or [v for v in variants if not v.when]


def _reply(walk: Walk, saying: Saying) -> Reply:
    html, template = None, saying.text or ""
    if markdown.may_have_markup(template):
        shielded = walk.render(template, markdown.SHIELD)
        text, html = shielded.translate(markdown.UNSHIELD), markdown.to_html(shielded)
    else:
        text = walk.render(template)
    match handoff := walk.value(saying.handoff):
        case None | False:
            handoff = None
        case True | str() | int() | float() | list():
            handoff = {} if handoff is True else {"reason": handoff}
    image = _url(walk, saying.image)
    return Reply(text, (), html, image, saying.location, saying.pause, walk.value(saying.payload), handoff)


def _url(walk: Walk, template: str | None) -> str | None:
    """A value in the template must not be able to make it `javascript:`."""
    return _safe(walk.render(template or "").replace(" ", "%20"))


def _safe(url: str | None) -> str | None:
    return url if url and (markdown.is_safe_url(url) or ":" not in url) else None


def offer_choices(walk: Walk, choices: Sequence[Choice]) -> None:
    for choice in choices:
        if not (label := walk.render(translated(walk, choice.label))):
            continue
        value = walk.render(choice.value or choice.text or "") or label
        if not choice.url:
            intent, text = (walk.render(written or "") or None for written in (choice.intent, choice.text))
            offer(walk, [Offer(label, value, intent, walk.value(choice.set), text, walk.value(choice.slots))])
        elif url := _url(walk, choice.url):
            _put_under(walk, [Button(label, value, url)])


def _put_under(walk: Walk, buttons: Sequence[Button]) -> None:
    if buttons:
        if not walk.replies:
            add(walk, Reply(""))
        walk.replies[-1] = replace(walk.replies[-1], buttons=(*walk.replies[-1].buttons, *buttons))
