import pytest

from dimmi.analytics.egregious.egr import egr_features
from dimmi.analytics.egregious.signals import examine
from dimmi.analytics.meanings import choose_encoder
from dimmi.nlu.encoder import ENGLISH, MULTILINGUAL

LOST = {
    "en": (
        *("where is my parcel order", "Sorry, I didn’t understand."),
        *("my order, the parcel: where?", "Which day is your parcel for?"),
        *("USELESS, let me talk to a human", "Which day is your parcel for?"),
    ),
    "it": (
        *("dov'è il pacco ordinato", "Scusa, non ho capito."),
        *("il pacco ordinato dov'e'?", "Per che giorno è il pacco?"),
        *("sei inutile, voglio parlare con un operatore", "Per che giorno è il pacco?"),
    ),
}


@pytest.fixture
def reasons(judge, table, talk):
    return lambda *texts, encoder=ENGLISH, **fields: judge(table(talk("c", *texts, **fields)), None, encoder)[
        1
    ]["c"]["reasons"]


@pytest.mark.parametrize("language", LOST)
def test_reasons_point_at_turns(reasons, language):
    expected = [(1, "FALLBACK"), (2, "REPHRASE"), (3, "ANGER"), (3, "PERSON"), (3, "REPEAT"), (3, "LEFT")]
    assert reasons(*LOST[language], encoder="none") == expected


def test_the_logs_language_chooses_the_encoder(table, talk):
    english, italian = (talk("c", *texts, bot=language) for language, texts in LOST.items())
    assert (choose_encoder(table(english)), choose_encoder(table(english, italian))) == (
        ENGLISH,
        MULTILINGUAL,
    )


@pytest.mark.parametrize(
    ("text", "reply", "trouble"),
    [
        ("who wrote it?", "He wrote the the last book.", "GARBLED"),
        ("my balance", "Your balance is {{ amount }}.", "GARBLED"),
        ("how many?", "4", None),
        ("my balance", "Write `{{ balance }}` in the template.", None),
        ("what do you mean?", "Shall I go on?", "CONFUSION"),
        ("in che senso?", "Vado avanti?", "CONFUSION"),
        ("that's not what I asked", "Shall I go on?", "CORRECTION"),
        ("my invoice", "I don't have access to invoices.", "REFUSAL"),
        ("la mia fattura", "Non posso fornire fatture.", "REFUSAL"),
        ("are refunds possible?", "", "SILENCE"),
        ("how do I reset my router password", "Our bakery sells fresh croissants.", "OFF_TOPIC"),
        ("the internet keeps dropping", "Please restart your wifi router.", None),
        ("how do I reset my router password", "May I have your surname?", None),
    ],
)
def test_each_sign_is_found_at_its_turn(reasons, text, reply, trouble):
    found = [reason for reason in reasons("hi", "Hello", text, reply) if reason[1] != "LEFT"]
    assert found == ([(2, trouble)] if trouble else [])


def test_a_smooth_conversation_has_no_reasons(reasons):
    assert not reasons("a table for one person", "Tonight?", "yes", "Inside?", "yes", "Booked.")


def test_a_loop_gives_only_its_first_reasons(reasons):
    assert reasons(*["hi", "Hello"] * 300) == [*((turn, "REPEAT") for turn in range(2, 52)), (300, "LEFT")]


def test_the_logs_own_outcome_outranks_the_wording(reasons):
    assert not reasons("why?", "I can't help with that, but your bank can.", outcome="answered")
    assert reasons("hm", "Pardon?", outcome="error", feedback=-1) == [
        (1, "THUMBS_DOWN"),
        (1, "ERROR"),
        (1, "LEFT"),
    ]


def test_nothing_carries_over_from_the_conversation_before(judge, table, talk):
    _, scores = judge(
        table(*(talk(n, "track my parcel order", "Your parcel is on its way.") for n in range(3)))
    )
    assert [row["reasons"] for row in scores.values()] == [[], [], []]


def test_egr_counts_what_its_features_name(table, talk):
    texts = "track my parcel", "I did not understand.", "my parcel track", "I did not understand."
    turns = table(talk("a", *texts, "agent", "Not trained."), talk("b", "hello there", "Hi"))
    features = egr_features(examine(turns, ENGLISH))
    assert features.width == 16
    counted = features["#AGNT_!TRND", "#RPHRS", "#1_WORD", "HMN_AGT & AGNT_!TRND", "CONV_LEN"]
    assert counted.rows() == [(3, 1, 1, 1, 6), (0, 0, 0, 0, 2)]
    assert features["AGNT_RPT", "RPHRS & AGNT_!TRND"].to_numpy().round(3).tolist() == [[1, 1], [0, 0]]
