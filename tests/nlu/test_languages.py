import pytest

from dimmi import Context

BILINGUAL = """
language: [en, it]
intents:
  hours:
    en: [when do you open, what are your opening hours, are you open on Sunday]
    it: [a che ora aprite, quali sono gli orari, siete aperti la domenica]
  price:
    en: [how much does it cost, what is the price of a ticket, is it expensive]
    it: [quanto costa, qual è il prezzo del biglietto, è caro]
"""


@pytest.fixture(scope="module")
def museum(model_of):
    return model_of(BILINGUAL)


@pytest.mark.parametrize(
    ("text", "language", "intent"),
    [
        ("what time do you close today?", "en", "hours"),
        ("a che ora chiudete oggi?", "it", "hours"),
        ("quanto devo pagare per entrare?", "it", "price"),
        ("il mio gatto dorme sempre", "it", None),
    ],
)
def test_language_and_intent_are_found_in_either_language(museum, text, language, intent):
    heard = museum.parse(text)
    assert (heard.language, heard.intent) == (language, intent)


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("text", ["ok", "no", "4", "Porta Susa", "John Smith", "👍"])
def test_a_short_answer_keeps_the_language(museum, language, text):
    assert museum.parse(text, Context(language=language)).language == language


def test_a_whole_sentence_changes_the_language(museum):
    assert museum.parse("scusa, quanto costa un biglietto?", Context(language="en")).language == "it"
    assert museum.parse("sorry, how much is a ticket?", Context(language="it")).language == "en"


def test_a_client_may_name_the_language(museum):
    assert museum.parse("how much is it", language="it-CH").language == "it"


def test_built_in_entities_follow_the_language(museum):
    found = museum.parse("vorrei 2 pizze a 15 euro").entities
    assert [(each.entity, each.value) for each in found] == [("number", 2), ("money", 15)]
    assert museum.parse("sei un robot?", language="it").entities == ()


def test_a_place_name_does_not_change_the_language(model_of):
    model = model_of(
        """
        language: [en, it]
        entities: {place: []}
        slots: {to: place}
        intents:
          go:
            en: |
              take me to [the station](to)
              I want to go to [Via Roma](to)
            it: |
              portami a [casa](to)
              voglio andare in [piazza della Repubblica](to)
        """
    )
    asked = Context(intent="go", requested=("to",), language="en")
    heard = model.parse("piazza della Repubblica di Venezia", asked)
    assert (heard.language, heard.slots[0].entity) == ("en", "place")
    assert model.parse("voglio andare in piazza Castello", Context(language="en")).language == "it"
