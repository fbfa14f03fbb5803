import pytest

from dimmi.turn import Button

DESK = """
    welcome: Welcome.
    dialog:
      - intent: help
        say: Is it on?
        then:
          - {intent: yes, say: Restart it.}
          - {intent: no, say: Switch it on.}
      - intent: book
        wait: false
        then:
          - {name: urgent, when: 'mentions("right now", ["urgent", "紧急"])', say: Come now., jump: hours}
          - {name: later, when: mentions("later"), say: Come later.}
      - {intent: hours, say: Nine to five.}
      - {name: sink, fallback: true, say: Pardon?}
"""
SORRY = "Sorry, something went wrong on my side. Please try again."


def test_the_root_speaks_once(talk_to):
    talk = talk_to(DESK)
    assert talk("when", "hours") == ["Welcome.", "Nine to five."]
    assert talk("when", "hours") == ["Nine to five."]


def test_children_wait_for_the_next_message_and_only_that(talk_to):
    talk = talk_to(DESK)
    talk("help", "help")
    assert talk.state.context.expected == ("yes", "no")
    assert talk("no", "no") == ["Switch it on."]
    assert talk("yes", "yes") == ["Pardon?"]
    assert (talk.turn.nodes, talk.turn.outcome) == (("sink",), "fallback")


def test_a_message_that_no_child_takes_returns_to_the_root(talk_to):
    talk = talk_to(DESK)
    talk("help", "help")
    assert talk("when", "hours") == ["Nine to five."]


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("book for later", ("book", "later")),
        ("later, no, RIGHT  now!", ("book", "urgent", "hours")),
        ("很紧急的", ("book", "urgent", "hours")),
        ("book a collateral", ("book", "sink")),
    ],
    ids=["second child", "first match and jump", "no spaces", "no child"],
)
def test_a_node_that_does_not_wait_tries_its_children_on_the_same_message(talk_to, text, nodes):
    talk = talk_to(DESK)
    talk(text, "book")
    assert talk.turn.nodes == nodes


def test_siblings_with_and_without_an_intent_are_tried_in_the_order_written(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: [book, hours], when: now.hour > 17, say: Closed.}
          - {when: mentions("fire"), say: Leave.}
          - {intent: book, say: "Booked on {{ now.weekday }} at {{ now.time }}."}
    """)
    assert talk("book a fire", "book") == ["Leave."]
    assert talk("book", "book") == ["Booked on monday at 09:30."]


@pytest.mark.parametrize(
    ("setting", "reply"),
    [
        ("", "Sorry, I did not understand that."),
        ("language: it", "Scusa, non ho capito."),
        ("wording: {not_understood: Eh}", "Eh"),
    ],
)
def test_a_bot_without_a_sink_still_answers(talk_to, setting, reply):
    talk = talk_to(f"{setting}\ndialog: [{{intent: book}}]")
    assert talk("xqzv") == [reply]
    assert talk.turn.outcome == "fallback"


def test_variables_last_and_a_host_may_set_them(talk_to):
    talk = talk_to("""
        variables: {count: 10, user: stranger}
        dialog:
          - set: {count: "{{ count + 1 }}", twice: "{{ count * 2 }}", all: "{{ variables }}"}
            say: ["{{ user }}", "{{ unset }}", "{{ count }} {{ twice }} {{ all.count }}"]
    """)
    assert talk("a") == ["stranger", "11 22 11"]
    assert talk("b", variables={"user": "Ada"}) == ["Ada", "12 24 12"]


BUTTONS = """
    dialog:
      - intent: help
        say: Choose.
        buttons:
          - {label: Gold plan, value: gold, intent: book, set: {plan: gold}}
          - "{{ 'Hidden' if plan }}"
      - {intent: book, say: "{{ text }}: {{ plan }}, {{ message.button }}"}
      - {fallback: true, say: "{{ text }}/{{ plan }}"}
"""


@pytest.mark.parametrize("press", [{"button": "gold"}, {"text": "Gold plan"}])
def test_a_button_sets_its_intent_and_variables(talk_to, press):
    talk = talk_to(BUTTONS)
    talk("help", "help")
    assert talk.turn.replies[0].buttons == (Button("Gold plan", "gold"),)
    assert talk(intent="hours", **press) == ["Gold plan: gold, gold"]
    assert talk.turn.heard.intent == "book"


def test_a_button_that_is_not_on_offer_is_only_words(talk_to):
    talk = talk_to(BUTTONS)
    assert talk(button="gold") == ["gold/"]
    talk("help", "help")
    talk("something else")
    assert talk(button="gold") == ["gold/"]


@pytest.mark.parametrize("text", ["{{ 7*7 }}", "{% if %}", "<script>", "=1+1", '/admin{"role":"x"}'])
def test_a_users_text_stays_text(talk_to, text):
    talk = talk_to("""
        dialog:
          - set: {copy: "{{ text }}"}
            say: "{{ copy }}"
            buttons: [{label: "{{ text }}", set: {again: "{{ copy }}"}}]
    """)
    assert talk(text) == talk(button=text) == [text]
    assert talk.state.variables == {"copy": text, "again": text}


ACTIONS = """
    dialog:
      - intent: help
        say: Sure?
        then:
          - {intent: yes, set: {size: 2}, do: reserve, say: "Got {{ ticket }}.", jump: pay}
      - {name: pay, when: false, do: charge, say: "{{ ['a', 'b', 'c', 'd'] | random }} {{ paid }}"}
"""


def test_a_turn_pauses_for_each_action_and_resumes_with_its_result(talk_to):
    talk, twin = (talk_to(ACTIONS, reserve={"ticket": "T1"}, charge={"paid": 9}) for _ in range(2))
    for each in (talk, twin):
        each("help", "help")
        got, paid = each("yes", "yes")
    assert (got, paid[2:]) == ("Got T1.", "9")
    assert [(call.action, call.variables) for call in talk.calls] == [
        ("reserve", {"size": 2}),
        ("charge", {"size": 2, "ticket": "T1"}),
    ]
    assert talk.turn == twin.turn


def test_a_failed_action_leaves_the_state_as_it_was(talk_to):
    talk = talk_to(ACTIONS, reserve={"ticket": "T1"}, charge=None)
    talk("help", "help")
    before = talk.state
    assert talk("yes", "yes") == [SORRY]
    assert (talk.turn.outcome, talk.state) == ("error", before)
    assert talk.turn.error == 'node "pay": the action "charge" failed'


def test_a_failed_template_is_a_polite_error(talk_to):
    talk = talk_to("welcome: Hi.\ndialog: [{name: a, say: '{{ text * 2 }}'}]")
    assert talk("many") == ["Hi.", SORRY]
    assert "needs numbers" in talk.turn.error
    assert talk("4") == ["8"]


def test_a_loop_through_a_condition_goes_round_once(talk_to):
    talk = talk_to("dialog: [{name: a, wait: false, then: [{name: b, jump: a}]}, {name: c, fallback: true}]")
    talk("go")
    assert talk.turn.nodes == ("a", "b", "a", "c")


def test_a_loop_that_lint_cannot_see_ends_politely(talk_to):
    talk = talk_to("dialog: [{name: a, ask: {name: {prompt: Name, keep: true}}, jump: a}]")
    assert talk("hi") == ["Name"]
    assert talk("Ada") == [SORRY]
    assert "more than 200 nodes" in talk.turn.error


def test_a_conversation_outlives_the_node_it_waits_at(talk_to):
    talk = talk_to(DESK)
    talk("help", "help")
    talk.bot = talk_to("dialog: [{intent: yes, say: New.}]").bot
    assert talk("yes", "yes") == ["New."]
