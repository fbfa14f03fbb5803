import pytest

import dimmi


@pytest.fixture(scope="module")
def cafe(export, bring):
    agent = export()
    agent.entity("drink", {"coffee": ["espresso"], "tea": ["chai"]})
    agent.entity("size", {"large": ["big"], "small": []})
    drink, cups = (
        agent.required("drink", "@drink", "Which drink?"),
        agent.required("cups", "@sys.number", "How many?"),
    )
    agent.intent("welcome", "hello|good morning", "Welcome!", events=[{"name": "WELCOME"}])
    agent.intent("unknown", "sell me a car", "Pardon?", fallbackIntent=True)
    agent.intent(
        "order",
        "I want to order|bring me [2](cups) cups of [tea](drink)|can I have a [coffee](drink)",
        "$cups $drink for $5?",
        parameters=[drink, cups],
        opens={"Order-followup": 1, "sizing": 3},
    )
    agent.intent("order - yes", "yes|sure", "Your #order-followup.drink is coming.", needs=["order-followup"])
    agent.intent("order - fallback", "", "Yes or no?", needs=["order-followup"], fallbackIntent=True)
    size = agent.required("size", "@size", "What size?")
    agent.intent("size", "make it [large](size)", "$size it is.", needs=["sizing"], parameters=[size])
    agent.intent(
        "complain", "I have a complaint|this is terrible", "Shall I note it?", opens={"complaint": 2}
    )
    agent.intent(
        "complain - yes", "yes|sure", "Go on.", needs=["complaint"], opens={"note": 1, "complaint": 0}
    )
    words = {"name": "words", "dataType": "@sys.any"}
    agent.intent("note", "[cold food](words)", "Noted: $words", needs=["note"], parameters=[words])
    agent.intent("bye", "goodbye|see you", "Bye.", resetContexts=True)
    agent.intent("old", "what is on offer", "Nothing.", priority=-1)
    agent.intent("ready", "", "Table #ready.table is ready.", events=[{"name": "Ready"}])
    bot = bring(agent.files)
    with dimmi.Runtime(bot.folder) as bot.runtime:
        yield bot


@pytest.fixture
def say(cafe, converse):
    return converse(cafe.runtime)


def test_the_report_counts_as_dialogflow_does_and_names_the_hosts_variables(cafe):
    report = cafe.report
    assert (report.platform, report.intents, report.examples, report.losses) == ("dialogflow", 12, 17, ())
    assert report.host_variables == ("table",)


@pytest.mark.parametrize("text", ["hello", ""])
def test_the_agent_greets_once(say, text):
    assert say(text) == ["Welcome!"]


def test_required_parameters_are_asked_for_and_last_in_their_context(say):
    assert say("I want to order") == ["Which drink?"]
    assert say("chai") == ["How many?"]
    assert say("three") == ["3 tea for $5?"]
    assert say("yes") == ["Your tea is coming."]
    assert say("I want to order") == ["Which drink?"]


def test_a_follow_up_is_heard_only_while_its_context_lasts(say):
    assert say("yes") == ["Pardon?"]
    assert say("bring me 2 cups of tea") == ["2 tea for $5?"]
    assert say("xqzv plk") == ["Yes or no?"]
    assert say("yes") == ["Pardon?"]
    say("I have a complaint")
    assert say("yes") == ["Go on."]


def test_an_intent_that_is_there_for_a_value_is_matched_by_any_such_value(say):
    say("I have a complaint"), say("yes")
    assert say("Zorblat spilt it, why?") == ["Noted: Zorblat spilt it, why?"]
    say("I have a complaint"), say("yes")
    assert say("goodbye") == ["Bye."]
    say("bring me 2 cups of tea")
    assert say("my aunt likes things big") == ["large it is."]


def test_resetting_contexts_ends_them_all(say):
    say("bring me 2 cups of tea"), say("goodbye")
    assert say("make it large") == ["Pardon?"]


@pytest.mark.parametrize("text", ["what is on offer", "sell me a car"])
def test_ignored_intents_and_negative_examples_fall_back(say, text):
    assert (say(text), say.turn.outcome) == (["Pardon?"], "fallback")


def test_a_host_raises_an_event_with_a_variable(say):
    assert say("", variables={"incoming_event": "READY", "table": 4}) == ["Table 4 is ready."]
    assert say("hello") == ["Welcome!"]


def test_rich_replies_become_buttons_and_images_and_the_rest_is_listed(export, bring):
    agent = export()
    link = {"text": "Menu", "postback": "https://example.org/menu"}
    messages = [
        {
            "type": "1",
            "platform": "slack",
            "title": "Tea",
            "imageUrl": "https://example.org/t.png",
            "buttons": [link],
        },
        {"type": "2", "platform": "slack", "title": "More?", "replies": ["Yes", "No"]},
        {"type": "4", "payload": {"cart": {"items": 2}}},
        {"type": "table_card", "platform": "google"},
        {"type": "0", "lang": "de", "speech": "Left over from a language that was removed."},
    ]
    agent.intent("menu", "the menu", ["Here.", "There."], messages=messages)
    bot = bring(agent.files)
    text, payload, card, more = bot.bot.nodes["menu"].say
    assert ([each.text for each in text.random], payload.payload) == (
        ["Here.", "There."],
        {"cart": {"items": 2}},
    )
    assert (card.text, card.image, card.buttons[0].url) == (
        "Tea",
        "https://example.org/t.png",
        link["postback"],
    )
    assert [button.label[""] for button in more.buttons] == ["Yes", "No"]
    assert bot.losses == ['intent "menu": a google reply of the type "table_card".']
    assert '"table_card".\n  - intent: menu' in bot.text


def test_an_old_export_with_templates_and_no_settings_imports(bring):
    phrase = {"isTemplate": True, "data": [{"text": "fly to @city:goal"}]}
    intent = {"name": "fly", "contexts": [], "userSays": [phrase], "responses": [{"speech": "Off we go."}]}
    city = {"name": "city", "entries": [{"value": "Turin", "synonyms": ["Torino"]}]}
    bot = bring({"intents/fly.json": intent, "entities/city.json": city})
    assert bot.examples("fly") == [("fly to Turin", {"goal": "Turin"})]
    assert bot.bot.nodes["fly"].say[0].text == "Off we go."


@pytest.mark.parametrize(
    ("settings", "message"),
    [({}, "no intent has an example"), ({"defaultLanguageCode": "en"}, "a Dialogflow CX")],
)
def test_an_agent_that_cannot_be_a_bot_says_why(export, bring, settings, message):
    agent = export(**settings)
    agent.intent("welcome", "", "Hello")
    with pytest.raises(dimmi.DimmiError, match=message):
        bring(agent.files)


def test_a_russian_agent_keeps_its_languages_and_its_dialogue(export, bring, converse):
    agent = export("ru", supportedLanguages=["en"])
    date, people = (
        agent.required("date", "@sys.date", "На какой день?"),
        agent.required("people", "@sys.number", "Сколько вас?"),
    )
    agent.intent(
        "Бронь", "забронировать столик|нужен стол", "$date, гостей: $people.", parameters=[date, people]
    )
    english = {"type": 0, "lang": "en", "speech": "From nine."}
    agent.intent("Часы", "когда вы открыты|часы работы", "С девяти.", messages=[english])
    agent.phrases("Часы", "when are you open|what are your hours", "en")
    bot = bring(agent.files)
    assert bot.file.language == ("ru", "en")
    assert [loss.where for loss in bot.report.losses] == ["entity @sys.date"]
    with dimmi.Runtime(bot.folder) as runtime:
        say = converse(runtime)
        assert say("хочу забронировать стол") == ["На какой день?"]
        assert say("послезавтра") == ["Сколько вас?"]
        assert say("4") == ["послезавтра, гостей: 4."]
        say("нужен стол")
        assert say("Отмена") == ["Хорошо, отменено."]
        assert say("во сколько вы открываетесь") == ["С девяти."]
        assert converse(runtime)("when are you open") == ["From nine."]
