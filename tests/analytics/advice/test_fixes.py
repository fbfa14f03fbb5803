"""A shop whose log was written by hand, so that every count below can be checked against it."""

import json

import pytest

from dimmi.analytics import analyze
from dimmi.analytics.advice import fixes
from dimmi.analytics.advice.fixes import Kind
from dimmi.bot.examples import dataset_of
from dimmi.bot.loading import read_bot

SHOP = """
intents:
  hours: [when do you open]
  order: [where is my order]
  pay: [I want to pay]
dialog:
  - {intent: hours, say: We open at nine.}
  - intent: order
    say: Which courier did you choose?
    then:
      - {name: courier, when: mentions("post"), say: It comes tomorrow.}
  - {intent: pay, say: Paid.}
  - {name: sorry, fallback: true, say: I did not understand.}
"""
VOUCHERS = (
    "do you sell gift vouchers",
    "I want a gift voucher",
    "gift vouchers [for Ann](x): #1?",
    "can I buy a gift voucher",
    "gift voucher please",
)
DAY = 86400


def turn(text, node, reply, outcome="answered", **more):
    return {"text": text, "nodes": [node], "replies": [reply], "outcome": outcome, **more}


def missed(text, **more):
    return turn(text, "sorry", "I did not understand.", "fallback", **more)


def hours(text="what are your opening hours"):
    return turn(text, "hours", "We open at nine.", intent="hours", confidence=0.9)


ORDER = turn("where is my order", "order", "Which courier did you choose?")
CONVERSATIONS = [
    *([missed(text)] for text in VOUCHERS[:3]),
    [hours(), missed(VOUCHERS[3]), missed("this is useless"), missed("I want to talk to a human")],
    [missed(VOUCHERS[4]), hours()],  # Not lost: the user went on, and was answered.
    *[[ORDER]] * 3,
    *[[turn("I want to pay", "pay", "Something went wrong.", "error")]] * 2,
    [ORDER, missed("DHL")],
    [ORDER, turn("by post", "courier", "It comes tomorrow.")],
    [missed("opening hours on Sunday"), hours("when do you close")],
    [missed("your opening hours"), hours("when do you close")],
    *([missed(text, intent="refund", confidence=0.95), hours()] for text in ("refund me", "I want a refund")),
    [missed("zebra crossing"), hours()],
    *[[hours()]] * 3,
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, write_bot):
    def run():
        folder = tmp_path_factory.mktemp("shop")
        lines = (
            {"conversation": f"c{n}", "time": 1767225600 + n // 10 * 2 * DAY + place, **said}
            for n, turns in enumerate(CONVERSATIONS)
            for place, said in enumerate(turns)
        )
        (folder / "shop.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return analyze(folder / "shop.jsonl", folder / "out", bots=write_bot(SHOP, name="shop"))

    return run


@pytest.fixture(scope="module")
def result(shop):
    return shop()


def test_fixes_are_ranked_by_the_conversations_that_they_would_save(result):
    found = [(fix.kind, fix.subject, fix.evidence.saves, fix.evidence.affects) for fix in result.advice.fixes]
    assert found == [
        (Kind.NEW_INTENT, "gift voucher", 4, 5),
        (Kind.QUESTION, "order", 3, 3),
        (Kind.ERROR, "pay", 2, 2),
        (Kind.ANSWERS, "order", 1, 1),
        (Kind.MORE_EXAMPLES, "hours", 0, 2),
        (Kind.NO_NODE, "refund", 0, 2),
    ]
    assert result.advice.summary.usage.lost == 10
    assert ("zebra crossing", 1) in result.advice.bots[0].strays.sentences


def test_each_lost_conversation_names_its_fix(result, read_table):
    rows = {row["conversation"]: row for row in read_table(result.report.with_name("conversations.csv"))}
    assert rows["c3"]["fix"] == "Add an intent for “gift voucher”"
    assert {name for name, row in rows.items() if row["fix"]} == {f"c{n}" for n in range(11)} - {"c4"}


def test_a_fix_leads_to_the_turn_where_it_went_wrong(result):
    for spot in result.advice.fixes[0].evidence.examples:
        assert result.advice.transcripts[spot.row].headline(spot.turn) in VOUCHERS[:4]


def test_a_proposed_intent_can_be_added_to_the_bot_as_it_is(result, write_bot):
    bot = read_bot(write_bot(f"{SHOP}include: [new.yml]", {"new.yml": result.advice.fixes[0].yaml}))
    examples = [example for example in dataset_of(bot).examples if example.intent == "gift_voucher"]
    assert {example.text for example in examples} == set(VOUCHERS)
    assert not any(example.slots for example in examples)
    assert "gift_voucher" in bot.nodes


def test_nodes_count_who_came_and_who_gave_up(result):
    traffic = result.advice.bots[0].traffic
    assert {name: (node.conversations, node.abandoned) for name, node in traffic.items()} == {
        "sorry": (11, 5),
        "hours": (10, 0),
        "order": (5, 3),
        "pay": (2, 2),
        "courier": (1, 0),
    }
    assert traffic["order"].says == "Which courier did you choose?"


def test_usage_is_counted_for_each_day(result, read_table):
    first, second = read_table(result.report.with_name("usage.csv"))
    assert (first["day"], first["conversations"], first["messages_received"]) == ("2026-01-01", "10", "14")
    assert (first["fallback_rate"], first["error_rate"]) == (f"{7 / 14:.4f}", f"{2 / 14:.4f}")
    assert (first["containment_rate"], second["containment_rate"]) == ("0.9000", "1.0000")
    periods = result.advice.summary.coarse.periods
    assert [usage and usage.conversations for _, usage in periods] == [10, None, 10]


def test_slips_thanks_and_refusals_are_not_taken_for_new_subjects(tmp_path, write_log):
    sunny = ("how is the weather", "weather today")
    turns = [
        turn("thanks", "thanks", "Welcome.", intent="grateful", confidence=1),
        *map(missed, ("thakns", "thansk", "perfect", "Perfect!")),
        *(turn(text, "weather", "I can't help with that.", intent="weather", confidence=1) for text in sunny),
    ]
    log = write_log({"conversation": n, **said} for n, said in enumerate(turns))
    found = {fix.kind: fix for fix in analyze(log, tmp_path / "out").advice.fixes}
    assert found.keys() == {Kind.MORE_EXAMPLES, Kind.DECLINED}
    assert (found[Kind.MORE_EXAMPLES].subject, found[Kind.MORE_EXAMPLES].evidence.affects) == ("grateful", 4)
    assert "weather_2:" in found[Kind.DECLINED].yaml


def test_nobody_is_said_to_give_up_in_a_log_that_lacks_turns(tmp_path, write_log):
    log = write_log([{"conversation": "a", "number": 2, **ORDER}])
    usage = analyze(log, tmp_path / "out", encoder="none").advice.summary.usage
    assert (usage.abandonment_rate, usage.lost) == (None, 0)


def test_counts_from_a_sample_are_scaled_and_say_so(shop, monkeypatch):
    monkeypatch.setattr(fixes, "SAMPLE", 10)  # Eleven conversations have a sentence that was not understood.
    found = {fix.kind: fix.evidence for fix in shop().advice.fixes}
    assert (found[Kind.NEW_INTENT].estimated, found[Kind.ERROR].estimated) == (True, False)
    assert found[Kind.NEW_INTENT].affects in (round(4 * 1.1), round(5 * 1.1))
