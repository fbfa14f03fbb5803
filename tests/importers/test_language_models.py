import pytest

import dimmi

LU = r"""> !# @app.culture = it-it
> Orders
# order
- 🍕 una {@pizza={@size=grande} margherita} per {@people=2}
- portami una pizza {@size}
## None
- che \{tempo\} fa
# ? Where are you?
```
- Here
```
@ ml pizza usesFeature size
@ prebuilt number hasRoles people
@ list size
@ size =
    - large :
        - grande, maxi
@ regex code = /P\d+/
$city:Roma=
- Rome
"""


def label(entity, start, end, **more):
    return {"entity": entity, "startPos": start, "endPos": end, **more}


def luis(version, text, labels, **more):
    utterances = [{"text": text, "intent": "fly", "entities": labels}, {"text": "banana", "intent": "None"}]
    return {
        "app.json": {"luis_schema_version": version, "culture": "en-us", "utterances": utterances, **more}
    }


@pytest.mark.parametrize(
    ("version", "labels"),
    [
        ("1.3.0", [label("Place::to", 2, 3)]),
        ("2.1.0", [label("Place::to", 6, 13)]),
        ("4.0.0", [label("Place", 6, 13, role="to")]),
        ("7.0.0", [label("Trip", 3, 13, children=[label("to", 6, 13)])]),
    ],
)
def test_each_luis_schema_marks_the_same_words(bring, version, labels):
    bot = bring(luis(version, "🛫 to New York now", labels))
    assert bot.examples("fly") == [("🛫 to New York now", {"to": "New York"})]
    assert bot.examples(None) == [("banana", {})]
    assert (bot.report.intents, bot.report.examples) == (2, 2)


def test_a_luis_pattern_becomes_an_example_with_a_listed_value(bring):
    cities = [{"name": "City", "subLists": [{"canonicalForm": "Turin", "list": ["Torino"]}]}]
    patterns = [{"pattern": "[please ](fly|go) to {City:to}", "intent": "fly"}]
    bot = bring(luis("7.0.0", "fly", [], closedLists=cities, patterns=patterns))
    assert bot.examples("fly")[1] == ("please fly to Turin", {"to": "Turin"})
    assert (bot.file.entities, bot.file.slots) == ({"City": {"Turin": ("Torino",)}}, {"to": "City"})


def test_an_lu_file_imports_as_its_app(bring):
    bot = bring({"orders.lu": LU})
    assert bot.examples("order") == [
        ("🍕 una grande margherita per 2", {"size": "grande", "people": "2"}),
        ("portami una pizza large", {"size": "large"}),
    ]
    assert bot.examples(None) == [("che {tempo} fa", {})]
    assert bot.file.entities == {"size": {"large": ("grande", "maxi")}, "city": {"Roma": ("Rome",)}}
    assert (bot.file.language, bot.file.patterns) == (("it-IT",), {"code": r"P\d+"})
    assert bot.file.slots["people"] == "number"
    assert [loss.where for loss in bot.report.losses] == ["entity pizza", "orders.lu:8"]


def test_a_clu_project_keeps_its_languages_and_components(bring):
    mark = {"category": "count", "offset": 3, "length": 3}
    assets = {
        "intents": [{"category": "order"}, {"category": "None"}],
        "entities": [
            {"category": "count", "prebuilts": [{"category": "Quantity.Number"}]},
            {"category": "size", "list": {"sublists": [{"listKey": "L", "synonyms": [{"values": ["big"]}]}]}},
        ],
        "utterances": [
            {"text": "🍕 two please", "intent": "order", "language": "en-us", "entities": [mark]},
            {"text": "una pizza", "intent": "order", "language": "it"},
        ],
    }
    bot = bring(
        {"p.json": {"metadata": {"projectKind": "Conversation", "language": "en-us"}, "assets": assets}}
    )
    assert bot.file.intents == {"order": {"en-US": ("🍕 [two](count) please", ""), "it": ("una pizza", "")}}
    assert (bot.file.slots, bot.file.entities) == ({"count": "number"}, {"size": {"L": ("big",)}})
    with pytest.raises(dimmi.DimmiError, match='of the kind "Orchestration"'):
        bring({"p.json": {"metadata": {"projectKind": "Orchestration"}, "assets": {}}})


def test_a_wit_app_keeps_roles_keywords_and_foreign_names(bring):
    price = {"entity": "wit$amount_of_money:amount-of-money", "start": 4, "end": 7, "body": "5 €"}
    mood = {"trait": "wit$sentiment", "value": "neutral"}
    rows = [{"text": "pay 5 €", "intent": "pay", "entities": [price], "traits": [mood]}]
    shops = {"name": "shop", "lookups": ["keywords"], "keywords": [{"keyword": "bar", "synonyms": ["café"]}]}
    bot = bring(
        {
            "shop/app.json": {"name": "shop", "lang": "fr", "version": 1},
            "shop/intents/refund.json": {"name": "refund"},
            "shop/entities/shop.json": shops,
            "shop/utterances/utterances-1.json": {"utterances": rows},
        }
    )
    assert bot.examples("pay") == [("pay 5 €", {"amount-of-money": "5 €"})]
    assert (bot.file.slots, bot.file.entities) == ({"amount-of-money": "money"}, {"shop": {"bar": ("café",)}})
    assert (bot.file.language, list(bot.file.intents)) == (("fr",), ["refund", "pay"])
    assert [loss.where for loss in bot.report.losses] == ["trait wit$sentiment"]


@pytest.mark.parametrize("trait", ["intent", "request"])
def test_an_old_wit_app_takes_its_intents_from_a_trait(bring, trait):
    labels = [{"entity": trait, "value": '"go"'}, {"entity": "city", "value": '"Rome"', "start": 3, "end": 7}]
    bot = bring({"expressions.json": {"data": [{"text": "to Roma", "entities": labels}, {"text": "banana"}]}})
    assert bot.file.intents == {"go": {"": ("to [Roma](city:Rome)", "")}}
    assert (bot.report.examples, bot.examples(None), bot.losses) == (2, [("banana", {})], [])


def test_snips_yaml_and_json_give_the_same_bot(bring):
    written = """
type: intent
name: "on"
slots: [{name: where, entity: room}]
utterances: ["light the [where](hall)", "[where] on for [span:snips/duration](an hour)"]
---
type: entity
name: room
values: [[hall, entrance]]
"""
    where = {"text": "hall", "slot_name": "where", "entity": "room"}
    span = {"text": "an hour", "slot_name": "span", "entity": "snips/duration"}
    utterances = [{"data": [{"text": "light the "}, where]}, {"data": [where, {"text": " on for "}, span]}]
    entities = {"room": {"data": [{"value": "hall", "synonyms": ["entrance"]}]}, "snips/duration": {}}
    generated = bring(
        {"d.json": {"language": "en", "intents": {"on": {"utterances": utterances}}, "entities": entities}}
    )
    assert bring({"d.yaml": written}, language="en").text == generated.text
    assert generated.file.slots == {"where": "room", "span": "duration"}
    assert generated.examples("on")[1] == ("hall on for an hour", {"where": "hall", "span": "an hour"})


def skill(sample, **parts):
    intents = [
        {"name": "Book", "samples": [sample], "slots": [{"name": "people", "type": "AMAZON.NUMBER"}]},
        {"name": "AMAZON.HelpIntent"},
    ]
    return {"interactionModel": {"languageModel": {"intents": intents}, **parts}}


def test_an_alexa_dialog_asks_validates_and_confirms(bring):
    said = {"ask": "How many?", "few": "At most 8.", "sure": "For {people}?"}
    prompts = [
        {"id": key, "variations": [{"type": "PlainText", "value": text}]} for key, text in said.items()
    ]
    slot = {
        "name": "people",
        "elicitationRequired": True,
        "prompts": {"elicitation": "ask"},
        "validations": [{"type": "isLessThan", "value": "9", "prompt": "few"}],
    }
    book = {
        "name": "Book",
        "confirmationRequired": True,
        "prompts": {"confirmation": "sure"},
        "slots": [slot],
    }
    bot = bring({"en-GB.json": skill("book a table", dialog={"intents": [book]}, prompts=prompts)})
    with dimmi.Runtime(bot.folder) as runtime:
        turns = [
            runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn
            for text in ("book a table", "12", "four", "yes", "help")
        ]
    assert [[reply.text for reply in turn.replies] for turn in turns] == [
        ["How many?"],
        ["At most 8.", "How many?"],
        ["For 4?"],
        ["Understood Book, people = 4."],
        ["Understood AMAZON.HelpIntent."],
    ]


def test_an_alexa_package_has_a_language_for_each_model(bring):
    bot = bring(
        {"custom/it-IT.json": skill("siamo in {people}"), "custom/en-US.json": skill("{people} of us")}
    )
    assert bot.file.language == ("en-US", "it-IT")
    assert [text for text, _ in bot.examples("Book")] == ["2 of us", "siamo in 15"]
    assert (bot.report.intents, bot.report.examples) == (2, 2)


def test_an_old_alexa_schema_finds_its_samples_and_values_beside_it(bring):
    bot = bring(
        {
            "IntentSchema.json": {
                "intents": [{"intent": "Sign", "slots": [{"name": "sign", "type": "SIGNS"}]}]
            },
            "SampleUtterances.txt": "Sign stars for {sign}\n\nSign\tI am {Leo|sign}\n",
            "customSlotTypes/SIGNS": "Aries\nLeo\n",
        }
    )
    assert bot.examples("Sign") == [("stars for Aries", {"sign": "Aries"}), ("I am Leo", {"sign": "Leo"})]
    assert bot.file.entities == {"SIGNS": {"Aries": (), "Leo": ()}}
