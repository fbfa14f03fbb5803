"""Confirming a form's answers, and correcting them before and after it is complete."""

import pytest

ORDER = """
    variables: {total: 0}
    dialog:
      - intent: book
        ask:
          count: {type: number, prompt: "How many?"}
          name: Name?
        %s
        set: {total: "{{ total + count }}"}
        say: "{{ total }} for {{ name }}."
      - {intent: hours, say: Nine to five.}
      - {intent: help, ask: {day: {type: date, prompt: "Day?"}}}
      - {fallback: true, say: "Pardon?"}
"""
THREE = {"entities": {"number": ("three", 3)}}


@pytest.fixture
def order(talk_to):
    """Two for Ada, in a bot whose form has one more line."""

    def talk_through(line="", **actions):
        talk = talk_to(ORDER % line, **actions)
        talk("two", "book", entities={"number": ("two", 2)})
        talk("Ada")
        return talk

    return talk_through


@pytest.fixture
def confirming(order):
    return order('confirm: "{{ count }}, {{ name }}?"')


@pytest.mark.parametrize("text", ["Yes", "ok, go ahead", "sì, va bene", "Yes, that would be lovely"])
def test_yes_completes_the_form_without_an_intent_for_it(confirming, text):
    assert [button.label for button in confirming.turn.replies[-1].buttons] == ["Yes", "No"]
    assert confirming(text) == ["2 for Ada."]


def test_a_yes_with_a_reservation_confirms_nothing(confirming):
    assert confirming("yes, but wait")[-1] == "2, Ada?"


def test_a_new_value_is_confirmed_in_turn(confirming):
    assert confirming("no, three", **THREE) == ["3, Ada?"]
    assert confirming("yes") == ["3 for Ada."]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("the name", "Name?"),
        ("nothing", "2, Ada?"),
        ("all", "How many?"),
        ("no", "All right, I have stopped."),
    ],
)
def test_no_asks_what_to_change(confirming, text, reply):
    assert confirming("no") == ["What should I change?"]
    assert confirming(text) == [reply]


def test_a_digression_returns_to_the_confirmation(confirming):
    assert confirming("open?", "hours") == ["Nine to five.", "2, Ada?"]


def test_a_correction_of_a_complete_form_undoes_what_it_set(order):
    assert order()("no, three", **THREE) == ["3 for Ada."]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("no, Ava Byron", "2 for Ava Byron."),
        ("sorry, I meant ava", "2 for ava."),
        ("no it's Ava", "2 for Ava."),
        ("no, via roma 21", "2 for via roma 21."),
        ("no it's fine", "Pardon?"),
        ("no, that is all", "Pardon?"),
        ("No, Thanks", "Pardon?"),
        ("No, I am fine", "Pardon?"),
    ],
)
def test_an_answer_without_a_type_is_corrected_only_by_plain_words_or_a_name(order, text, reply):
    assert order()(text) == [reply]


def test_a_form_is_still_corrected_while_the_question_after_it_is_open(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: book, ask: {count: {type: number, prompt: Count}}, say: "{{ count }}?", then: [{intent: yes}]}
    """)
    talk("two", "book", entities={"number": ("two", 2)})
    talk("hmm")
    assert talk("make it three", "yes", **THREE) == ["3?"]


def test_an_answer_that_is_repeated_at_the_confirmation_is_understood(confirming):
    assert confirming("two", entities={"number": ("two", 2)}) == ["2, Ada?"]


def test_only_the_next_message_corrects_a_complete_form(order):
    talk = order()
    talk("open?", "hours")
    assert talk("no, three", **THREE) == ["Pardon?"]


@pytest.mark.parametrize(
    ("answer", "reply", "calls"),
    [("yes", "5 for Ada.", [{}, {"count": 2}]), ("no", "All right, I have changed nothing.", [{}])],
)
def test_an_action_runs_again_for_a_correction_only_after_a_yes(order, answer, reply, calls):
    talk = order("do: reserve", reserve={})
    assert talk("no, three", **THREE) == [
        "I have already gone ahead with two. Shall I do it again with three?"
    ]
    assert talk(answer) == [reply]
    assert [call.corrected for call in talk.calls] == calls


def test_the_question_before_an_action_runs_again_has_the_users_words_for_dates(talk_to):
    talk = talk_to("dialog: [{intent: book, ask: {day: {type: date, prompt: Day}}, do: reserve}]", reserve={})
    talk("book for Friday", "book", entities={"date": ("Friday", "2027-03-05")})
    question = "I have already gone ahead with Friday. Shall I do it again with 6 March?"
    assert talk("no, 6 March", entities={"date": ("6 March", "2027-03-06")}) == [question]
    assert talk("open?")[-1] == question


def test_a_form_waits_while_the_one_that_interrupted_it_is_corrected(talk_to):
    talk = talk_to(ORDER % "")
    talk("help", "help")
    talk("two", "book", entities={"number": ("two", 2)})
    assert talk("Ada") == ["2 for Ada.", "Day?"]
    assert talk("no, three", **THREE) == ["3 for Ada.", "Day?"]


@pytest.mark.parametrize("text", ["the count", "the number", "how many"])
def test_a_question_to_change_is_named_by_its_variable_its_type_or_its_prompt(confirming, text):
    confirming("no")
    assert confirming(text) == ["How many?"]
    assert confirming("three", **THREE) == ["3, Ada?"]


@pytest.mark.parametrize("text", ["change the name", "the name is wrong"])
def test_a_question_may_be_named_without_a_no_first(confirming, text):
    assert confirming(text, "hours", confidence=0.6) == ["Name?"]
    assert confirming("Bea") == ["2, Bea?"]
