from dataclasses import replace

import pytest

import dimmi
from dimmi.dialogue.engine import advance
from dimmi.turn import Slot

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


@pytest.mark.parametrize(
    "text",
    [
        "cancel",
        "No, never mind.",
        "hold on, cancel",
        "lascia stare",
        "cancel the booking",
        "I don't want it anymore",
    ],
)
def test_cancel_leaves_a_form(at_name, text):
    assert at_name(text) == ["All right, I have stopped."]
    assert at_name("Ada") == ["Pardon?"]
    assert at_name.state.variables == {}


def test_a_digression_is_answered_and_the_question_asked_again_once(at_name):
    assert at_name("???") == [PUZZLED, "Name?"]
    assert at_name("when do you open?", "hours") == ["Nine to five.", "Name?"]
    assert at_name("Ada") == ["2+0 on 2027-03-05 for Ada."]


def test_a_third_digression_in_a_row_ends_the_form(talk_to):
    talk = talk_to(TABLE)
    talk("book", "book")
    assert talk("open?", "hours") == talk("Sundays?", "hours") == ["Nine to five.", "Adults?"]
    talk("2", entities={"number": ("2", 2)})
    assert talk("open?", "hours") == talk("Sundays?", "hours") == ["Nine to five.", "2 adults. Children?"]
    assert talk("Mondays?", "hours") == ["Nine to five."]
    assert talk("book", "book") == ["Adults?"]


def test_a_form_waits_for_a_digression_with_its_own_question(at_name):
    assert at_name("help", "help") == ["Urgent?"]
    assert at_name("yes", "yes") == ["Call us.", "Name?"]
    assert at_name("Ada") == ["2+0 on 2027-03-05 for Ada."]


@pytest.mark.parametrize(
    "text",
    [
        "hold on",
        "One sec, let me check.",
        "un attimo",
        "give me 2 minutes",
        "hang on, I'll ask my wife",
        "One second, someone is at the door",
        "un attimo che chiedo",
    ],
)
def test_a_wish_for_time_is_no_answer(at_name, text):
    assert at_name(text) == ["Take your time."]
    assert at_name("Ada") == ["2+0 on 2027-03-05 for Ada."]


def test_a_wish_for_time_gives_way_to_a_request_or_a_value(at_name):
    assert at_name("let me see the opening hours", "hours") == ["Nine to five.", "Name?"]
    assert at_name("hold on, three", entities={"number": ("three", 3)}) == ["All right, three.", "Name?"]


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("sorry", "Name?"),
        ("mi scusi!", "Name?"),
        ("sorry, Ada", "2+0 on 2027-03-05 for Ada."),
        ("oops, it's Ada", "2+0 on 2027-03-05 for Ada."),
        ("Sorry Joe", "2+0 on 2027-03-05 for Sorry Joe."),
        ("A Second Chance", "2+0 on 2027-03-05 for A Second Chance."),
    ],
)
def test_an_apology_is_no_part_of_an_answer(at_name, text, reply):
    assert at_name(text, slots={"name": (text, text)})[-1] == reply


@pytest.mark.parametrize(
    ("text", "name"),
    [("no, via roma 12", "via roma 12"), ("sorry, can you come at 8", None), ("no, That's all", None)],
)
def test_only_the_look_of_a_name_corrects_one(talk_to, text, name):
    talk = talk_to("dialog: [{intent: book, ask: {street: Street, day: {type: date, prompt: Day}}}]")
    talk("book", "book")
    talk("Via Po 2")
    talk(text)
    assert talk.state.variables["street"] == (name or "Via Po 2")


def test_a_doubtful_intent_loses_to_an_answer_and_beats_no_answer(at_name):
    assert at_name("open late?", "hours", confidence=0.6) == ["Nine to five.", "Name?"]
    assert at_name("Day", "hours", confidence=0.6) == ["2+0 on 2027-03-05 for Day."]


def test_an_earlier_answer_is_corrected_while_another_is_asked_for(at_name):
    assert at_name("Saturday is better", entities={"date": ("Saturday", "2027-03-06")}) == [
        "All right, Saturday.",
        "Name?",
    ]
    assert at_name("no, three", entities={"number": ("three", 3)}) == ["All right, three.", "Name?"]
    assert at_name("no, three", entities={"number": ("three", 3)}) == ["Name?"]
    assert at_name("Ada") == ["2+3 on 2027-03-06 for Ada."]


@pytest.mark.parametrize(
    "text",
    [
        "no, three",
        "Sorry, I meant three.",
        "sorry, three",
        "anzi three",
        "no wait three",
        "actually make it three",
    ],
)
def test_a_correction_is_not_taken_for_the_next_answer_of_its_type(talk_to, text):
    talk = talk_to(TABLE)
    talk("book", "book")
    talk("two", entities={"number": ("two", 2)})
    assert talk(text, entities={"number": ("three", 3)}) == ["All right, three.", "3 adults. Children?"]


def test_a_form_lets_the_user_go_after_asking_three_times(talk_to):
    talk = talk_to(TABLE)
    talk("book", "book")
    assert talk("lots") == talk("plenty") == [PUZZLED, "Adults?"]
    assert talk.turn.outcome == "fallback"
    assert talk("heaps", "book")[0] == "Pardon?"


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


def test_a_request_of_the_bots_own_that_starts_with_cancel_is_a_digression(at_name):
    assert at_name("cancel my membership", "hours") == ["Nine to five.", "Name?"]


STAY = """
    dialog:
      - intent: book
        ask:
          arrive: {type: date, prompt: "Arrive?"}
          leave: {type: date, prompt: "Leave?", valid: leave > arrive, invalid: Too early., retry: A date.}
          guests: {type: number, prompt: "Guests?"}
          cot: {prompt: "Cot?", when: guests > 2}
          nights: {default: "{{ guests * 2 }}"}
          code: {type: email, required: false}
        say: "{{ arrive }}/{{ leave }} {{ guests }} {{ nights }} {{ code }}"
"""
MONDAY = ("Monday", "2027-03-01")


def test_an_invalid_answer_is_refused_and_a_miss_is_asked_for_in_other_words(talk_to):
    talk = talk_to(STAY)
    talk("book", "book")
    assert talk("Friday", entities={"date": FRIDAY}) == ["Leave?"]
    assert talk("Monday", entities={"date": MONDAY}) == ["Too early.", "Leave?"]
    assert talk("soon") == ["A date."]


def test_a_range_answers_two_questions_and_its_digits_answer_none(talk_to):
    talk, days = talk_to(STAY), ("3 to 7 March", "2027-03-03", {"grain": "day", "end": "2027-03-07"})
    assert talk("from 3 to 7 March", "book", slots={"guests": ("3", 3)}, entities={"date": days}) == [
        "Guests?"
    ]
    assert talk.state.variables == {"arrive": "2027-03-03", "leave": "2027-03-07"}


@pytest.mark.parametrize(("guests", "reply"), [(2, "2027-03-01/2027-03-05 2 4 a@b.it"), (3, "Cot?")])
def test_a_question_may_be_conditional_optional_or_have_a_default(talk_to, guests, reply):
    talk = talk_to(STAY)
    talk("Monday to Friday", "book", slots={"arrive": MONDAY, "leave": FRIDAY})
    assert talk("n, a@b.it", entities={"number": ("n", guests), "email": ("a@b.it", "a@b.it")}) == [reply]


def test_a_bare_number_answers_the_pending_question_whichever_slot_it_looks_like(talk_to):
    talk = talk_to("""
        dialog:
          - intent: book
            ask: {at: {type: time, prompt: "A che ora?"}, people: {type: number, prompt: "Quanti?"}}
    """)
    talk("prenota", "book")
    assert talk("8", slots={"people": ("8", 8)}, entities={"time": ("8", "08:00")}) == ["Quanti?"]
    assert talk.state.variables == {"at": "08:00"}


def test_a_question_takes_many_values(talk_to):
    talk = talk_to("dialog: [{intent: book, ask: {n: {type: number, prompt: N, many: true}}}]")
    talk("4", "book", entities={"number": ("4", 4)})
    assert talk.state.variables == {"n": [4]}


CASES = """
    dialog:
      - intent: book
        intro: Tell me how many.
        ask:
          people:
            type: number
            prompt: People?
            found: [{when: people > 9, say: Phone us., next: cancel}, {say: "{{ people }} it is."}]
            missed: [{when: 'mentions("unsure")', say: Later then., next: skip}]
          day: {type: date, prompt: "Day?"}
        handlers: [{when: 'intent == "help"', say: We will call you., next: finish}]
        say: Done.
"""


@pytest.mark.parametrize(
    ("text", "heard", "replies"),
    [
        ("4", {"entities": {"number": ("4", 4)}}, ["4 it is.", "Day?"]),
        ("40", {"entities": {"number": ("40", 40)}}, ["Phone us."]),
        ("I am unsure", {}, ["Later then.", "Day?"]),
        ("help", {"intent": "help"}, ["We will call you.", "Done."]),
    ],
    ids=["found", "cancel", "missed and skip", "handler and finish"],
)
def test_cases_react_to_answers_and_steer_the_form(talk_to, text, heard, replies):
    talk = talk_to(CASES)
    assert talk("book", "book") == ["Tell me how many."]
    assert talk(text, **heard) == replies


def test_a_form_that_interrupts_another_takes_the_values_of_its_request(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: book, ask: {day: {type: date, prompt: "Day?"}}}
          - {intent: help, ask: {order: {type: number, prompt: "Order?"}}, say: "{{ order }} is late."}
    """)
    talk("book", "book")
    assert talk("where is order 12", "help", entities={"number": ("12", 12)}) == ["12 is late.", "Day?"]


SIZES = """
    entities: {size: [small, large]}
    dialog:
      - {intent: book, ask: {size: "Size?", name: "Name?"}, say: "{{ size }} for {{ name }}.", %s}
      - {intent: help, ask: {size: "Of what size?"}, say: "A {{ size }} one is cheap."}
      - {intent: hours, say: Nine to five.}
"""
SMALL, LARGE = ({"slots": {"size": (size, size)}} for size in ("small", "large"))


def test_a_digression_with_the_same_question_leaves_the_forms_answer_alone(talk_to):
    talk = talk_to(SIZES % "")
    talk("book", "book")
    assert talk("how much is a large one", "help", **LARGE) == ["A large one is cheap.", "Size?"]
    talk("small", **SMALL)
    assert talk("how much is a large one", "help", **LARGE) == ["A large one is cheap.", "Name?"]
    assert talk("Ada") == ["small for Ada."]


def test_a_value_alone_corrects_the_form_whichever_request_it_resembles(talk_to):
    talk = talk_to(SIZES % "")
    talk("a small one", "book", **SMALL)
    assert talk("large", "help", **LARGE) == ["All right, large.", "Name?"]
    assert talk("Ada") == ["large for Ada."]


@pytest.mark.parametrize(("leaving", "first"), [("any", "Nine to five."), ("never", PUZZLED)])
def test_a_clear_request_is_no_name_whether_or_not_it_may_interrupt(talk_to, leaving, first):
    talk = talk_to(SIZES % f"digress_form: {leaving}")
    talk("a small one", "book", **SMALL)
    assert talk("when are you open", "hours") == [first, "Name?"]


def test_a_name_that_resembles_a_request_is_taken_the_second_time(talk_to):
    talk = talk_to(SIZES % "digress_form: never")
    talk("a small one", "book", **SMALL)
    talk("Day Hours", "hours")
    assert talk("Day Hours", "hours") == ["small for Day Hours."]


def test_cancel_leaves_a_question_of_type_text_although_the_model_takes_it_for_the_answer(talk_to):
    talk = talk_to("dialog: [{intent: help, ask: {note: {type: text, prompt: Tell me.}}, say: Noted.}]")
    talk("help", "help")
    assert talk("cancel", "help", slots={"note": ("cancel", "cancel")}) == ["All right, I have stopped."]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("3 children", {"children": 3}),
        ("change children to 3", {"children": 3}),
        ("3 children, 1 adult", {"adults": 1, "children": 3}),
        ("children 3 adults 1", {"adults": 1, "children": 3}),
        ("3 of us", {"adults": 3}),
    ],
)
def test_a_value_beside_a_questions_name_answers_that_question(talk_to, text, answers):
    talk = talk_to(TABLE)
    talk("book", "book")
    numbers = [Slot(text.index(n), text.index(n) + 1, "number", int(n), "number") for n in "31" if n in text]
    heard = dimmi.Understanding("book", 0.9, slots=(replace(numbers[0], slot="adults"),), entities=numbers)
    message = dimmi.Message(conversation="c", text=text)
    assert advance(talk.bot, talk.state, message, heard, talk.now, "seed").state.variables == answers


@pytest.mark.parametrize(
    ("text", "size"), [("Large.", "L"), ("large, please", "L"), ("not large", "not large")]
)
def test_a_buttons_label_may_be_typed_with_a_stop_or_a_please(talk_to, text, size):
    talk = talk_to("dialog: [{intent: book, ask: {size: {prompt: Size, buttons: {label: Large, value: L}}}}]")
    talk("book", "book")
    talk(text)
    assert talk.state.variables == {"size": size}


def test_cancel_leaves_a_question_whose_entity_takes_any_words_unless_it_is_listed(talk_to):
    talk = talk_to("""
        entities: {place: [Stop]}
        dialog: [{intent: help, ask: {place: {type: place, prompt: "Where?"}}, say: "At {{ place }}."}]
    """)
    talk("help", "help")
    assert talk("cancel", "help", slots={"place": ("cancel", "cancel")}) == ["All right, I have stopped."]
    talk("help", "help")
    listed = {"place": ("stop", "Stop")}
    assert talk("stop", "help", slots=listed, entities=listed) == ["At Stop."]
