"""When a message gets a second reading."""

import pytest

import dimmi
from dimmi.dialogue.hearing import hear
from dimmi.turn import Slot

TAVOLO = """
    language: it
    encoder: none
    intents:
      prenota: [vorrei prenotare un tavolo, avete posto]
      no: [no, per niente]
    dialog:
      - intent: prenota
        ask:
          persone: {type: number, prompt: "Quanti?"}
          giorno: {type: date, prompt: "Che giorno?"}
          ora: {type: time, prompt: "A che ora?"}
          nome: A che nome?
        say: "{{ persone }}, {{ giorno }}, {{ ora }}, {{ nome }}. Confermi?"
"""
BOOKING = [
    "avete posto",
    "due",
    "no, tre",
    "2 marzo 2031",
    "20",
    "no, 22",
    "no, alle 21",
    "anzi il 5",
    "Mi chiamo Niccolò",
]


def test_a_correction_is_read_as_an_answer_to_the_question_before(write_bot):
    with dimmi.Runtime(write_bot(TAVOLO)) as runtime:
        turns = [runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn for text in BOOKING]
    assert turns[-1].replies[-1].text == "3, 2031-03-05, 21:00, Niccolò. Confermi?"


@pytest.mark.parametrize(
    ("texts", "reply"),
    [
        (["2 March 2031", "sorry, 4"], "4 on 2031-03-02. Until?"),
        (["2 March 2031", "sorry, 4 March 2031"], "People?"),
        (["not 1 March 2031, 2 March 2031", "4"], "4 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "4 March 2031", "3, not 2", "1"], "3 and 1."),
        (["2 March 2031", "two", "4 March 2031", "no, 3", "1"], "3 and 1."),
        (["2 March 2031", "two", "sorry, 4"], "4 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "sorry, 4 March 2031"], "Children?"),
        (["2 March 2031", "two", "4 March 2031", "sorry, 1"], "2 and 1."),
        (["1 March 2031, no wait, 2 March 2031", "3 people sorry 4"], "4 on 2031-03-02. Until?"),
        (["I can't do 1 March 2031, 2 March 2031 is better", "3 no 4"], "4 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "sorry, we are 4"], "4 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "we are 4"], "2 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "at 8"], "2 on 2031-03-02. Until?"),
        (["2 March 2031", "two", "4 March 2031", "ok but 3", "1"], "3 and 1."),
    ],
)
def test_a_value_answers_the_pending_question_or_corrects_by_the_words_around_it(write_bot, texts, reply):
    bot = """
        encoder: none
        intents: {book: [book a room, a room please], hours: [when are you open, opening hours]}
        dialog:
          - intent: book
            ask:
              day: {type: date, prompt: "Day?"}
              people: {type: number, prompt: "People?"}
              until: {type: date, prompt: "{{ people }} on {{ day }}. Until?"}
              children: {type: number, prompt: "Children?"}
            say: "{{ people }} and {{ children }}."
    """
    with dimmi.Runtime(write_bot(bot)) as runtime:
        for text in ["book a room", *texts]:
            turn = runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn
    assert turn.replies[-1].text == reply


@pytest.mark.parametrize(
    ("text", "toppings"),
    [
        ("ham, sorry, olives", ["olives"]),
        ("ham and olives", ["ham", "olives"]),
        ("ham, no, olives", ["olives"]),
    ],
)
def test_a_value_that_the_message_takes_back_is_no_answer(write_bot, text, toppings):
    bot = """
        encoder: none
        intents: {order: [a pizza please], hours: [when are you open]}
        entities: {topping: [ham, olives]}
        dialog: [{intent: order, ask: {toppings: {type: topping, many: true, prompt: With what}}}]
    """
    with dimmi.Runtime(write_bot(bot)) as runtime:
        for each in ("a pizza please", text):
            answer = runtime.send("bot", dimmi.Message(conversation="c", text=each))
    assert answer.variables["toppings"] == toppings


def test_an_answer_to_the_pending_question_is_not_reread_for_one_further_back(write_bot):
    bot = """
        encoder: none
        intents: {book: [book a table, a table please], hours: [when are you open, opening hours]}
        dialog:
          - intent: book
            ask:
              day: {type: date, prompt: "Day?"}
              name: Name?
              people: {type: number, prompt: "People?"}
              note: {type: text, prompt: "{{ people }} on {{ day }}. A note?"}
    """
    texts = ["book a table", "2 March 2031", "Ada", "actually, 4"]
    with dimmi.Runtime(write_bot(bot)) as runtime:
        turns = [runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn for text in texts]
    assert [reply.text for reply in turns[-1].replies] == ["4 on 2031-03-02. A note?"]


@pytest.mark.parametrize(
    ("text", "whole", "confidence", "intent"),
    [
        ("Yes it is, and the light is green", None, 0.2, "yes"),
        ("Yes it is, and it is still broken", "help", 0.99, "yes"),
        ("Yes it is, all day", "hours", 0.6, "yes"),
        ("Yes it is, now book me a table", "book", 0.99, "book"),
        ("Yes it is, but only at times", None, 0.2, None),
        ("Yes it is, why do you ask?", None, 0.2, None),
        ("Hard to say, the light is green", None, 0.2, None),
    ],
)
def test_a_long_message_may_answer_in_its_first_words(talk_to, text, whole, confidence, intent):
    def parse(words, _):
        first = {"Yes it is": "yes"}.get(words)
        return dimmi.Understanding(whole, confidence) if words == text else dimmi.Understanding(first, 0.9)

    talk = talk_to("dialog: [{intent: help, say: Is it on, then: [{intent: yes}]}]")
    talk("help", "help")
    assert hear(talk.bot, talk.state, text, parse).intent == intent


@pytest.mark.parametrize(("pipeline", "reply"), [("", "Hi"), (", name: FallbackClassifier", "Sorry")])
def test_an_import_rejects_only_if_its_rasa_project_did(tmp_path, pipeline, reply):
    (source := tmp_path / "rasa").mkdir()
    (source / "data").mkdir()
    (source / "config.yml").write_text(f"pipeline: [name: DIETClassifier{pipeline}]")
    (source / "domain.yml").write_text("intents: [greet]\nresponses: {utter_hi: [text: Hi]}")
    (source / "data/all.yml").write_text(
        "nlu: [{intent: greet, examples: '- hello'}]\n"
        "rules: [{rule: greet, steps: [intent: greet, action: utter_hi]}]"
    )
    dimmi.import_bot(source, tmp_path / "bot")
    with dimmi.Runtime(tmp_path / "bot") as runtime:
        turn = runtime.send("bot", dimmi.Message(conversation="c", text="the invoice is overdue")).turn
    assert turn.replies[-1].text.startswith(reply)


def test_a_message_out_of_scope_keeps_its_entities_and_no_guess(talk_to):
    guess, number = Slot(0, 4, "artist", "xqzv"), Slot(5, 6, "people", 4, "number")
    talk = talk_to("dialog: [{fallback: true}]")
    heard = hear(
        talk.bot, talk.state, "xqzv 4", lambda *_: dimmi.Understanding(None, 0.3, slots=(guess, number))
    )
    assert heard.slots == (number,)


def test_a_sentence_that_fits_two_intents_asks_which_was_meant(write_bot):
    bot = write_bot("""
        intents:
          phone: [pay my phone bill, settle the mobile bill, a bill is due]
          gas: [pay my gas bill, settle the gas bill, a bill is due]
        dialog: [{intent: phone}, {intent: gas}]
    """)
    with dimmi.Runtime([bot]) as runtime:
        for text in ("pay my bill", "a bill is due"):
            reply = runtime.send("bot", dimmi.Message(conversation=text, text=text)).turn.replies[-1]
            labels = {button.label for button in reply.buttons}
            assert labels == {"Pay my phone bill", "Pay my gas bill", "None of these"}


def test_an_italian_form_takes_a_bare_hour_and_no_hour_from_a_question(write_bot):
    bot = write_bot("""
        language: it
        encoder: none
        intents:
          prenota: [vorrei prenotare, un tavolo per favore]
          orari: [a che ora aprite, quando chiudete]
        dialog:
          - intent: prenota
            ask: {ora: {type: time, prompt: "Quando?"}, persone: {type: number, prompt: "Quanti?"}}
          - {intent: orari, say: Alle 19.}
    """)
    with dimmi.Runtime([bot]) as runtime:
        texts = ("vorrei prenotare", "a che ora aprite?", "8")
        answers = [runtime.send("bot", dimmi.Message(conversation="c", text=text)) for text in texts]
    assert [answer.variables for answer in answers] == [{}, {}, {"ora": "08:00"}]


WAITING = """
    dialog:
      - intent: book
        ask:
          size: {prompt: "Size?", accept: 'intent == "help"'}
        handlers: [{when: 'intent == "hours"', say: Nine to five.}]
      - {intent: hours, say: "Which shop?", then: [{intent: help}]}
"""


@pytest.mark.parametrize("waiting", ["book", "hours"], ids=["form", "children"])
@pytest.mark.parametrize(
    ("text", "guess", "confidence", "kept"),
    [
        ("nope", "yes", 0.9, False),
        ("it's 555-0134", "no", 0.97, False),
        ("tomorrow please", "no", 0.9, False),
        ("nope", "no", 0.9, True),  # It has such an example.
        ("555-0134", "help", 0.9, True),  # The question waits for it.
        ("555-0134", "no", 1, True),  # It is an example.
        ("tomorrow?", "no", 0.9, True),
        ("open tomorrow", "no", 0.9, True),
    ],
)
def test_a_bare_answer_is_no_other_request(talk_to, waiting, text, guess, confidence, kept):
    at = text.find("tomorrow")
    dates = (Slot(at, at + 8, "date", "2027-03-02", "date"),) if at >= 0 else ()
    heard = dimmi.Understanding(guess, confidence, entities=dates)
    talk = talk_to(WAITING)
    assert hear(talk.bot, talk.state, text, lambda *_: heard).intent == guess
    talk("a request", waiting)
    assert hear(talk.bot, talk.state, text, lambda *_: heard).intent == (guess if kept else None)
