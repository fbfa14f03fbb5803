"""Simulated users, who talk to a bot through the real runtime. Their sentences are model-written."""

import random
import time
from collections.abc import Mapping, Sequence

from dimmi.bot.bot import Bot
from dimmi.bot.examples import dataset_of
from dimmi.dialogue.state import Message
from dimmi.runtime.runtime import Runtime
from dimmi.turn import Turn

CHANNEL = "simulated"
DAYS = 14
MAX_TURNS = 12

_UNKNOWN_REQUESTS = (
    ("do you sell gift vouchers", "I mean a gift voucher for a friend", "gift vouchers, do you have them"),
    ("are you hiring", "I want to apply for a job", "where do I send my CV for a job"),
    ("is there parking for cars", "where can I park", "I asked where I can park my car"),
    ("I want to unsubscribe from the newsletter", "stop the newsletter", "no more newsletter e-mails"),
)
_COMPLAINTS = (
    "this is useless",
    "you are not helping at all",
    "forget it, I want a human",
    "what a waste of time",
)
_ANSWERS: Mapping[str | None, Sequence[str]] = {
    "date": ("tomorrow", "next Tuesday", "on Thursday please", "the day after tomorrow"),
    "number": ("2", "three", "just one"),
    "money": ("40 euros", "€150", "9000 euros"),
    None: ("Sample Name", "Test User"),
}


def simulate(runtime: Runtime, bot: Bot, conversations: int, trouble: float) -> None:
    """Hold conversations spread over the last days. In a share `trouble`, the user wants what the bot lacks."""
    chance, examples = random.Random(bot.name), dataset_of(bot).examples
    requests = {intent for name in bot.children[None] for intent in bot.nodes[name].intent}
    openings = [example.text for example in examples if example.intent in requests]
    for number in range(conversations):
        script = chance.sample(openings, chance.choice((1, 1, 2, 3)))
        if chance.random() < trouble:
            script[1:] = (
                *chance.choice(_UNKNOWN_REQUESTS)[: chance.randint(2, 3)],
                chance.choice(_COMPLAINTS),
            )
        clock, user = (
            time.time() - chance.uniform(3600, DAYS * 86400),
            f"user-{chance.randrange(conversations)}",
        )
        turn = None
        for _ in range(MAX_TURNS):
            text = (turn and _answer(bot, turn, chance)) or (script and _with_slips(script.pop(0), chance))
            if not text:
                break
            clock += chance.uniform(4, 40)
            message = Message(conversation=f"simulated-{number:04}", text=text, user=user)
            turn = runtime.send(bot.name, message, channel=CHANNEL, at=clock).turn


def _answer(bot: Bot, turn: Turn, chance: random.Random) -> str | None:
    """What a user says to the bot's question, if it asked one."""
    if turn.outcome != "answered" or not turn.replies or not turn.nodes:
        return None
    last = turn.replies[-1]
    if last.buttons:
        return chance.choice(last.buttons).label
    for slot, question in bot.nodes[turn.nodes[-1]].ask.items():
        if any(saying.text == last.text for saying in question.prompt):
            marked = [str(s.value) for e in dataset_of(bot).examples for s in e.slots if s.slot == slot]
            return chance.choice(_ANSWERS.get(bot.entities.type_of(slot)) or marked or _ANSWERS[None])
    return (
        chance.choice(("yes", "no")) if last.text.endswith("?") and bot.nodes[turn.nodes[-1]].then else None
    )


def _with_slips(text: str, chance: random.Random) -> str:
    if len(text) > 12 and chance.random() < 0.25:
        place = chance.randrange(len(text))
        text = text[:place] + text[place + 1 :]
    return chance.choice(("{}", "{}", "{} please", "sorry, {}")).format(text)
