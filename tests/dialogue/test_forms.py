import pytest

TABLE = """
    dialog:
      - intent: book
        ask:
          adults: {type: number, prompt: "Adults?"}
          children:
            type: number
            prompt: "{{ adults }} adults. Children?"
            buttons: [{label: 3 or more, value: many}]
          day: {type: date, prompt: "Day?"}
          name: {prompt: "Name?", keep: true}
        say: "{{ adults }}+{{ children }} on {{ day }} for {{ name }}."
      - {intent: hours, say: Nine to five.}
      - {intent: help, say: "Urgent?", then: [{intent: yes, say: Call us.}]}
      - {fallback: true, say: "Pardon?"}
"""
PUZZLED = "Sorry, I did not understand that."
FRIDAY = ("Friday", "2027-03-05")


@pytest.fixture
def at_name(talk_to):
    """A booking that lacks only its name."""
    talk = talk_to(TABLE)
    slots = {"adults": ("2", 2), "children": ("0", 0), "day": FRIDAY}
    assert talk("2 adults and 0 children on Friday", "book", slots=slots) == ["Name?"]
    return talk


def test_a_form_asks_for_what_is_missing_in_order(talk_to):
    talk = talk_to(TABLE)
    assert talk("a table on Friday", "book", entities={"date": FRIDAY}) == ["Adults?"]
    assert talk.state.context.requested == ("adults",)
    assert talk("two", entities={"number": ("two", 2)}) == ["2 adults. Children?"]
    assert talk("1", entities={"number": ("1", 1)}) == ["Name?"]
    assert talk("my name is Ada, thanks") == ["2+1 on 2027-03-05 for Ada."]
    assert talk.state.form is None


def test_a_second_run_asks_afresh_except_for_what_is_kept(at_name):
    at_name("Ada")
    assert at_name("again", "book") == ["Adults?"]
    slots = {"adults": ("4", 4), "children": ("1", 1), "day": FRIDAY}
    assert at_name("4 and 1, Friday", "book", slots=slots) == ["4+1 on 2027-03-05 for Ada."]


def test_a_variable_from_the_host_is_not_asked_for(talk_to):
    assert talk_to(TABLE)("book", "book", variables={"adults": 5}) == ["5 adults. Children?"]


@pytest.mark.parametrize("text", ["cancel", "No, never mind.", "lascia stare"])
def test_cancel_leaves_a_form(at_name, text):
    assert at_name(text) == ["All right, I have stopped."]
    assert at_name("Ada") == ["Pardon?"]
    assert at_name.state.variables == {}


def test_a_digression_is_answered_and_the_question_asked_again_once(at_name):
    assert at_name("???") == [PUZZLED, "Name?"]
    assert at_name("when do you open?", "hours") == ["Nine to five.", "Name?"]
    assert at_name("and on Sundays?", "hours") == ["Nine to five."]
    assert at_name.state.form is None


def test_a_form_waits_for_a_digression_with_its_own_question(at_name):
    assert at_name("help", "help") == ["Urgent?"]
    assert at_name("yes", "yes") == ["Call us.", "Name?"]
    assert at_name("Ada") == ["2+0 on 2027-03-05 for Ada."]


def test_a_doubtful_intent_loses_to_an_answer_and_beats_no_answer(at_name):
    assert at_name("open late?", "hours", confidence=0.6) == ["Nine to five.", "Name?"]
    assert at_name("Day", "hours", confidence=0.6) == ["2+0 on 2027-03-05 for Day."]


def test_an_earlier_answer_is_corrected_while_another_is_asked_for(at_name):
    assert at_name("Saturday is better", entities={"date": ("Saturday", "2027-03-06")}) == ["Name?"]
    assert at_name("no, three", entities={"number": ("three", 3)}) == ["Name?"]
    assert at_name("Ada") == ["2+3 on 2027-03-06 for Ada."]


@pytest.mark.parametrize("text", ["no, three", "Sorry, I meant three.", "anzi three"])
def test_a_correction_is_not_taken_for_the_next_answer_of_its_type(talk_to, text):
    talk = talk_to(TABLE)
    talk("book", "book")
    talk("two", entities={"number": ("two", 2)})
    assert talk(text, entities={"number": ("three", 3)}) == ["3 adults. Children?"]


def test_a_form_lets_the_user_go_after_asking_three_times(talk_to):
    talk = talk_to(TABLE)
    talk("book", "book")
    assert talk("lots") == talk("plenty") == [PUZZLED, "Adults?"]
    assert talk.turn.outcome == "fallback"
    assert talk("heaps")[0] == "Pardon?"


def test_a_buttons_own_value_is_the_answer(talk_to):
    talk = talk_to(TABLE)
    talk("2", "book", slots={"adults": ("2", 2)})
    talk("3 or more", entities={"number": ("3", 3)})
    assert talk.state.variables == {"adults": 2, "children": "many"}


def test_a_question_of_type_text_takes_the_whole_message(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: help, ask: {note: {type: text, prompt: Tell me.}}, say: "Noted: {{ note }}"}
          - {intent: hours, say: Nine to five.}
    """)
    talk("help", "help")
    assert talk("why were you closed?", "hours") == ["Noted: why were you closed?"]


def test_a_location_answers_an_open_question(talk_to):
    talk = talk_to("dialog: [{intent: book, ask: {place: Where}, say: '{{ place.latitude }}'}]")
    talk("book", "book")
    assert talk(location={"lat": 45.07, "lon": 7.69}) == ["45.07"]


def test_a_conversation_outlives_the_question_it_waits_at(at_name, talk_to):
    at_name.bot = talk_to("dialog: [{intent: book, ask: {phone: Phone}}]").bot
    assert at_name("book", "book") == ["Phone"]
