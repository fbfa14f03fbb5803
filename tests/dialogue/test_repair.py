"""What the engine does about the conversation itself."""

import pytest

import dimmi

DESK = """
    welcome: Welcome.
    dialog:
      - intent: help
        set: {asked: "{{ asked + 1 }}"}
        say: Is it on?
        buttons: [{label: It is, intent: yes}]
        then: [{intent: yes, say: Restart it.}]
      - {intent: book, ask: {people: {type: number, prompt: "People?"}}, say: "For {{ people }}."}
      - {intent: hours, say: Nine to five.}
      - {name: person, when: 'mentions("person")', say: {text: One moment., handoff: {queue: sales}}}
      - {fallback: true, say: "Pardon?"}
"""
AUTOMATED = "I am an automated assistant, not a person."
CLOSE = {"confidence": 0.48, "ranking": [("hours", 0.48), ("book", 0.44), ("help", 0.05)]}


def desk(line=""):
    return f"    {line}{DESK}"


def labels(talk):
    return [button.label for button in talk.turn.replies[-1].buttons]


@pytest.fixture
def asked(talk_to):
    """A bot that discloses, and waits for an answer."""
    talk = talk_to(desk("disclose: true"))
    assert talk("help", "help", variables={"plan": "gold"}) == [AUTOMATED, "Welcome.", "Is it on?"]
    return talk


@pytest.mark.parametrize(
    ("language", "welcome", "replies"),
    [
        ("en", "I am a chatbot.", ["I am a chatbot."]),
        ("it", "Ciao.", ["Sono un assistente automatico, non una persona.", "Ciao."]),
        ("de", "Ich bin ein automatischer Helfer.", ["Ich bin ein automatischer Helfer."]),
        ("fr", "Salut.", ["Je suis un assistant automatique, pas une personne.", "Salut."]),
        ("sv", "Hej.", [AUTOMATED, "Hej."]),
    ],
)
def test_a_bot_starts_by_saying_that_it_is_automated_unless_its_welcome_does(
    talk_to, language, welcome, replies
):
    talk = talk_to(f"disclose: true\nlanguage: {language}\nwelcome: {welcome}\ndialog: [{{name: quiet}}]")
    assert talk("hi") == replies


@pytest.mark.parametrize(
    "text",
    ["Are you a robot?", "am I talking to a real person", "is this a bot or a human?", "sei un robot?"],
)
def test_a_bot_admits_to_being_one_and_asks_on(asked, text):
    assert asked(text, "hours") == [AUTOMATED, "Is it on?"]
    assert asked("yes", "yes") == ["Restart it."]


def test_an_example_of_the_bots_own_means_what_its_author_made_it_mean(asked):
    assert asked("are you a robot", "hours", confidence=1.0) == ["Nine to five."]


@pytest.mark.parametrize("text", ["Sorry, can you say that again?", "what?", "puoi ripetere"])
def test_saying_again_repeats_words_and_buttons_and_does_nothing_else(asked, text):
    assert asked(text) == asked(text) == ["Is it on?"]
    assert asked("It is") == ["Restart it."]
    assert asked.state.variables["asked"] == 1


@pytest.mark.parametrize("text", ["let's start over", "ricominciamo da capo"])
def test_starting_over_keeps_only_the_hosts_variables(asked, text):
    assert asked(text) == ["All right, let us start again.", "Welcome."]
    assert (asked.state.variables, asked.state.at) == ({"plan": "gold"}, None)


def test_a_question_stays_open_through_a_message_that_nothing_understood(asked):
    assert asked("xqzv") == ["Pardon?"]
    assert asked("It is") == ["Restart it."]


def test_without_repair_the_dialog_gets_every_message(talk_to):
    talk = talk_to(desk("repair: false"))
    talk("help", "help")
    assert [talk(text) for text in ("say that again", "start over", "are you a bot?")] == [["Pardon?"]] * 3
    assert talk("yes", "yes") == ["Pardon?"]
    talk("book", "book")
    assert talk("cancel") == talk("open?", "hours") == talk("no") == ["People?"]


def test_close_intents_are_offered_and_the_choice_gets_the_first_messages_words(talk_to):
    talk = talk_to(DESK)
    assert talk("for 4", "hours", **CLOSE)[1:] == ["Which did you mean?"]
    assert labels(talk) == ["Hours", "Book", "None of these"]
    assert talk.state.words(dimmi.Message(conversation="c", text="book")) == "for 4"
    assert talk("book") == ["People?"]


@pytest.mark.parametrize(
    ("text", "reply"), [("the first one", "Nine to five."), ("2", "People?"), ("the book one", "People?")]
)
def test_a_close_intent_may_be_chosen_by_its_place_or_its_words(talk_to, text, reply):
    talk = talk_to(DESK)
    talk("for 4", "hours", **CLOSE)
    assert talk(text) == [reply]


@pytest.mark.parametrize("text", ["None of these", "neither"])
def test_none_of_the_close_intents_is_a_fallback(talk_to, text):
    talk = talk_to(DESK)
    talk("for 4", "hours", **CLOSE)
    assert talk(text) == ["Could you say it another way?"]
    assert talk.turn.outcome == "fallback"


def test_close_intents_that_lead_to_one_node_are_not_offered(talk_to):
    assert talk_to("dialog: [{intent: [hours, book], say: Both.}]")("x", "hours", **CLOSE) == ["Both."]


def test_a_fallback_may_suggest_the_nearest_requests_by_their_labels(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: book, label: Book a table}
          - {intent: hours, label: Opening hours}
          - {fallback: true, say: Try these., suggest: 1}
    """)
    talk("hm", confidence=0.2, ranking=[("hours", 0.2), ("book", 0.1)])
    assert labels(talk) == ["Opening hours"]


def test_three_fallbacks_in_a_row_signal_the_help_desk(talk_to):
    talk, handoffs = talk_to(DESK), []
    for intent in (None, None, "hours", None, None, None, None):
        talk("words", intent)
        handoffs.append(talk.turn.replies[-1].handoff)
    assert handoffs == [None] * 5 + [{"reason": "fallbacks"}, None]


def test_escalation_may_jump_out_of_a_form(talk_to):
    talk = talk_to(desk("escalation: {after: 1, jump: person}"))
    talk("book", "book")
    assert talk("lots")[-1] == "One moment."
    assert (talk.turn.replies[-1].handoff, talk.state.form) == ({"queue": "sales"}, None)


def test_a_form_is_not_asked_again_after_a_handoff(talk_to):
    talk = talk_to("""
        dialog:
          - {intent: book, ask: {people: {type: number, prompt: "People?"}}}
          - {intent: help, say: {text: One moment., handoff: true}}
    """)
    talk("book", "book")
    assert talk("a human", "help") == ["One moment."]
    assert (talk.state.form, talk.state.paused) == (None, ())
