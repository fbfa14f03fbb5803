import pytest

from dimmi.analytics import analyze

REFUSED = "I'm sorry, but I can't help with that."
REFUNDS = ("I want a refund", "how do I get a refund?", "can I have a refund", "refund my order")
PASSWORDS = ("reset my password", "I forgot my password", "how do I change my password?", "new password")


def test_topics_are_ranked_by_how_they_fare(tmp_path, write_log, chat):
    talks = [
        ("hello", "Hi! How can I help?", REFUNDS[0], REFUSED),
        (REFUNDS[1], REFUSED, "let me talk to a human", "Nobody is here."),
        (REFUNDS[2], "What is the number of your order?"),
        (REFUNDS[3], "Done.", "thanks", "You are welcome."),
        (PASSWORDS[0], "Use the link.", "please reset my password", "I sent it.", "thanks", "Bye."),
        *((text, "Use the link. Would you like more help?") for text in (*PASSWORDS, "password help")),
    ]
    result = analyze(write_log([chat(str(n), *talk) for n, talk in enumerate(talks)]), tmp_path / "out")
    assert [
        (t.name, t.requests, t.lost, t.rephrased, t.refused, t.escalated, t.abandoned)
        for t in result.advice.bots[0].topics
    ] == [("refund", 4, 3, 0, 0.5, 0.25, 0.5), ("password", 6, 0, pytest.approx(1 / 6), 0, 0, 0)]
    [fix] = result.advice.fixes
    assert fix.title == "Improve the answers on “refund”"
    assert "- intent: refund" in fix.yaml


def test_italian_requests_are_grouped_with_no_encoder(tmp_path, write_log, chat):
    asked = (
        "vorrei disdire l'abbonamento",
        "come posso disdire l'abbonamento?",
        "disdire abbonamento",
        "orari",
    )
    log = write_log([chat(text, text, "Non ho capito.") for text in asked])
    [topic] = analyze(log, tmp_path / "out", encoder="none").advice.bots[0].topics
    assert (topic.name, topic.requests, topic.refused) == ("disdire abbonamento", 3, 1)
