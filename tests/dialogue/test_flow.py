"""Jumps, cases, folders and digressions."""

import pytest

JUMPS = """
    dialog:
      - {intent: help, say: Going., jump: first, at: %s}
      - name: menu
        when: false
        then:
          - {name: elder, say: Elder.}
          - {name: first, intent: yes, say: First.}
          - {name: second, intent: [help, no], say: Second.}
      - {fallback: true, say: "Pardon?"}
"""


@pytest.mark.parametrize(
    ("at", "now", "later"),
    [
        ("reply", ["Going.", "First."], ["Pardon?"]),
        ("condition", ["Going.", "Second."], ["Pardon?"]),
        ("input", ["Going."], ["Second."]),
    ],
)
def test_a_jump_goes_to_a_nodes_reply_its_condition_or_the_next_input(talk_to, at, now, later):
    talk = talk_to(JUMPS % at)
    assert (talk("help", "help"), talk("no", "no")) == (now, later)


@pytest.mark.parametrize(("dead_end", "replies"), [("top", ["One.", "Two."]), ("stop", ["One."])])
def test_a_dead_end_goes_back_to_the_top_or_stops(talk_to, dead_end, replies):
    nodes = "[{say: One., wait: false, then: [{intent: yes}]}, {say: Two.}]"
    assert talk_to(f"dead_end: {dead_end}\ndialog: {nodes}")("hi") == replies


def test_the_first_case_that_holds_runs_and_may_jump(talk_to):
    talk = talk_to("""
        dialog:
          - say: Hello.
            cases:
              - {when: visits, say: Again., jump: bye}
              - {set: {visits: 1}, say: First.}
          - {name: bye, say: Bye.}
    """)
    assert (talk("a"), talk("b")) == (["Hello.", "First."], ["Hello.", "Again.", "Bye."])


def test_a_folders_nodes_stand_in_its_place_while_its_condition_holds(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: hours, disabled: true, say: Old.}
          - folder: true
            when: member
            then: [{intent: book, say: Free.}]
          - {intent: [book, hours], say: Pay.}
    """)
    assert talk("book", "book") == ["Pay."]
    assert talk("book", "book", variables={"member": True}) == ["Free."]
    assert talk.turn.nodes == ("book",)
    assert talk("hours", "hours") == ["Pay."]


DIGRESSION = """
    dialog:
      - {intent: help, say: "On?", digress_out: %s, then: [{intent: yes, say: Good.}]}
      - {intent: hours, say: Nine., digress_in: %s}
      - {fallback: true, say: "Pardon?"}
"""


@pytest.mark.parametrize(
    ("leaving", "entering", "replies", "then"),
    [
        ("any", "stays", ["Nine."], "Pardon?"),
        ("any", "returns", ["Nine.", "On?"], "Good."),
        ("any", "never", ["Pardon?"], "Good."),
        ("no_return", "returns", ["Nine."], "Pardon?"),
        ("returning", "returns", ["Nine.", "On?"], "Good."),
        ("returning", "stays", ["Pardon?", "On?"], "Good."),
        ("never", "returns", ["Pardon?", "On?"], "Good."),
    ],
)
def test_both_nodes_decide_whether_a_digression_happens_and_returns(
    talk_to, leaving, entering, replies, then
):
    talk = talk_to(DIGRESSION % (leaving, entering))
    talk("help", "help")
    assert (talk("open?", "hours"), talk("yes", "yes")) == (replies, [then])


@pytest.mark.parametrize("line", ["digress_in: stays", "forget: true", "next: cancel"])
def test_a_form_that_is_left_for_good_asks_afresh(talk_to, line):
    talk = talk_to(f"""
        dialog:
          - {{intent: book, ask: {{name: "Name?", city: "City?"}}}}
          - {{intent: hours, say: Nine., {line}}}
    """)
    talk("book", "book")
    talk("Ada")
    assert talk("open?", "hours") == ["Nine."]
    assert talk("book", "book") == ["Name?"]


def test_a_dialog_may_open_by_itself(talk_to):
    talk = talk_to("""
        opening: true
        dialog: [{when: message.first, say: "Ready?", then: [{intent: yes, say: Go.}]}]
    """)
    assert talk("yes", "yes") == ["Ready?", "Go."]


def test_any_message_may_fill_a_variable_and_conditions_read_the_history(talk_to):
    talk = talk_to("""
        history: 20
        responses: {offer: "Table?"}
        fill: {people: {slot: number, not_intent: hours}}
        dialog:
          - {intent: book, do: offer}
          - {intent: yes, when: 'after("book", "offer")', say: "{{ people }} {{ last_action }}"}
          - {say: Other.}
    """)
    assert talk("at 9", "hours", entities={"number": ("9", 9)}) == talk("yes", "yes") == ["Other."]
    assert "people" not in talk.state.variables
    assert talk("for 4", "book", entities={"number": ("4", 4)}) == ["Table?"]
    assert talk("yes", "yes") == ["4 offer"]


def test_many_siblings_are_chosen_among_as_few_are(talk_to):
    kinds = ("code == {0}", 'mentions("w{0}")', "entities.number == {0}", 'text | lower == "t{0}"')
    nodes = (f"{{name: n{n}, when: '{kinds[n % 4].format(n)}'}}" for n in range(100))
    talk = talk_to(f"dialog: [{', '.join(nodes)}, {{name: long, when: text | length > 8}}]")
    for text, heard, node in [
        ("W97 w13", {}, "n13"),
        ("T99", {}, "n99"),
        ("50", {"entities": {"number": ("50", 50)}}, "n50"),
        ("w12 and so on", {}, "long"),
        ("w97", {"variables": {"code": "40"}}, "n40"),
    ]:
        talk(text, **heard)
        assert talk.turn.nodes == (node,)


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        ('"straße" in text | lower', "Zur STRAßE"),
        ('"ab" in text', "cab"),
        ('text | ends_with("later")', "see you later"),
        ('text | matches("colou?rs? of .* eyes")', "color of my eyes"),
        ('text | matches("order\\\\d*?done+")', "orderdoneee"),
        ('text | has_pattern("refund|money back")', "refund"),
        ('text | has_pattern("(very )?good")', "good"),
    ],
)
def test_a_phrase_or_pattern_is_found_among_many_siblings(talk_to, condition, text):
    others = "{intent: book}, " * 20
    assert talk_to(f"dialog: [{others}{{when: '{condition}', say: Found.}}]")(text) == ["Found."]
