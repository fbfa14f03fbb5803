import json

import pytest

import dimmi
from dimmi.errors import DimmiError


def jump(target, selector):
    return {"behavior": "jump_to", "selector": selector, "dialog_node": target}


def handler(event, conditions=None, step=None, **more):
    step = {"next_step": {"behavior": step}} if step else {}
    return {"type": "event_handler", "event_name": event, "conditions": conditions, **step, **more}


def slot(variable, check, prompt, *handlers, value=None, **more):
    children = [
        handler("input", check, context={variable: check if value is None else value}),
        handler("focus", say=prompt),
        *handlers,
    ]
    return {"type": "slot", "variable": f"${variable}", "children": children, **more}


def response(conditions, say, **more):
    return {"type": "response_condition", "conditions": conditions, "say": say, **more}


def generic(*responses):
    return {"conditions": "#hello", "output": {"generic": responses}}


def test_the_welcome_node_opens_the_conversation_and_nothing_built_in_speaks(skill):
    bot = skill(
        {
            "conditions": "welcome",
            "context": {"n": 1},
            "say": "Hi.",
            "children": [{"conditions": "#yes", "say": "$n"}],
        },
        opened=False,
    )
    assert bot.send(intent="yes") == ["Hi.", "1"]
    assert bot.send("are you a bot?") == bot.send("say that again") == []
    assert "\nrepair: false" in bot.yaml
    assert "\ndisclose: false" in bot.yaml


def test_a_message_goes_to_the_children_then_to_the_top_through_folders(skill):
    bot = skill(
        {"conditions": "#ask", "say": "Sure?", "children": [{"conditions": "#yes", "say": "Done."}]},
        {"conditions": "#other", "disabled": True, "say": "off"},
        {"say": "without a condition"},
        {"type": "folder", "conditions": "$member", "children": [{"conditions": "#other", "say": "Member."}]},
        {"type": "folder", "children": [{"conditions": "#other", "say": "Guest."}]},
        {"conditions": "anything_else", "say": "Pardon?"},
    )
    assert [bot.send(intent=intent) for intent in ("ask", "yes", "ask", "other", "yes")] == [
        ["Sure?"], ["Done."], ["Sure?"], ["Guest."], ["Pardon?"],
    ]  # fmt: skip
    assert bot.turn.outcome == "fallback"
    assert bot.send(intent="other", variables={"member": True}) == ["Member."]
    assert bot.report.host_variables == ("member",)


@pytest.mark.parametrize("key", ["next_step", "go_to"])
@pytest.mark.parametrize(
    ("selector", "first", "second"),
    [("body", ["go", "Rome"], []), ("condition", ["go", "other city"], []), ("user_input", ["go"], ["Rome"])],
)
def test_jumps_land_on_a_reply_a_condition_or_the_next_message(skill, key, selector, first, second):
    step = jump("rome", selector) if key == "next_step" else {"selector": selector, "dialog_node": "rome"}
    targets = [
        {"dialog_node": "rome", "conditions": "@city:Rome", "say": "Rome"},
        {"conditions": "@city", "say": "other city"},
    ]
    bot = skill({"conditions": "#go", "say": "go", key: step}, {"conditions": "false", "children": targets})
    assert bot.send(intent="go", city="New York") == first
    assert bot.send(city="Rome") == second


def test_the_first_conditional_response_that_holds_speaks_and_may_jump(skill):
    responses = [
        response("true", "off", disabled=True),
        response("@city:Rome", "Ciao.", next_step=jump("bye", "body")),
        response(None, "Hello."),
    ]
    after = {"conditions": "true", "say": "Next."}
    bot = skill(
        {
            "conditions": "#hello",
            "next_step": {"behavior": "skip_user_input"},
            "children": [*responses, after],
        },
        {"dialog_node": "bye", "say": "Bye."},
    )
    assert bot.send(intent="hello", city="Rome") == ["Ciao.", "Bye."]
    assert bot.send(intent="hello") == ["Hello.", "Next."]


def test_variants_take_turns_or_all_speak(skill):
    lines = {
        "response_type": "text",
        "selection_policy": "multiline",
        "values": [{"text": "x"}, {"text": "y"}],
    }
    bot = skill(
        {"conditions": "#turns", "say": {"values": ["a", "b"], "selection_policy": "sequential"}},
        generic(lines),
    )
    assert [bot.send(intent="turns") for _ in range(3)] == [["a"], ["b"], ["a"]]
    assert bot.send(intent="hello") == ["x\ny"]


def test_every_kind_of_response_reaches_the_client(skill):
    options = [{"label": "Card 1", "value": {"input": {"text": "one"}, "intents": [{"intent": "pay"}]}}]
    node = generic(
        {"response_type": "image", "source": "https://example.com/a.png", "title": "Map"},
        {"response_type": "pause", "time": 1500, "typing": True},
        {"response_type": "video", "source": "https://example.com/v.mp4"},
        {"response_type": "user_defined", "user_defined": {"card": "$n"}},
        {"response_type": "search_skill", "query": ""},
        {"response_type": "option", "title": "Which?", "options": options},
    )
    node["output"]["vgwAction"] = {"count": 4, "pin": "0042", "on": True, "off": None}
    agent = {
        "response_type": "connect_to_agent",
        "message_to_human_agent": "Help",
        "agent_available": {"message": "Wait."},
    }
    bot = skill(node, {"conditions": "#pay", "output": {"text": "<? input.text ?>", "generic": [agent]}})
    bot.send(intent="hello", variables={"n": 2})
    replies = bot.turn.replies
    assert (replies[0].text, replies[0].image) == ("Map", "https://example.com/a.png")
    assert [reply.pause for reply in replies if reply.pause] == [1.5]
    assert [reply.payload for reply in replies if reply.payload] == [
        {"response_type": "video", "source": "https://example.com/v.mp4"},
        {"user_defined": {"card": 2}},
        {"vgwAction": {"count": 4, "pin": "0042", "on": True, "off": None}},
    ]
    [button] = [button for reply in replies for button in reply.buttons]
    assert bot.send(button=button.value) == ["one", "Wait."]
    assert bot.turn.replies[-1].handoff == {"message_to_human_agent": "Help"}
    assert ["Discovery" in loss.what for loss in bot.report.losses] == [True]


def test_html_becomes_markdown_with_a_notice_and_no_loss(skill):
    text = '<b>Hi</b> $who<br><a href="https://example.com/$page">more</a><script>x()</script>$note'
    bot = skill({"conditions": "#hello", "context": {"note": "<br><b>PS</b>"}, "say": text})
    said = bot.send(intent="hello", variables={"who": "<i>Al</i>", "page": "p"})
    assert said == ["**Hi** <i>Al</i>\n[more](https://example.com/p)\nPS"]
    assert not bot.report.losses
    assert any("<script>" in notice.what for notice in bot.report.notices)


def test_a_map_is_merged_into_the_variable_that_holds_one(skill):
    bot = skill(
        {"conditions": "#one", "context": {"user": {"first": "Paul", "last": "Pan"}}},
        {"conditions": "#two", "context": {"user": {"first": "<? input.text ?>"}}},
    )
    bot.send(intent="one")
    bot.send("Peter", "two")
    assert bot.state.variables["user"] == {"first": "Peter", "last": "Pan"}


@pytest.fixture
def booking(skill):
    def imported(**settings):
        too_many = handler("filled", "$people > 8", "reprompt", say="Too many.")
        changed = handler("filled", "event.previous_value", say="Not <? event.previous_value ?>.")
        children = [
            handler("focus", say="How many, and where?"),
            slot(
                "people",
                "@sys-number",
                "How many?",
                too_many,
                changed,
                handler("nomatch", say="A number, please."),
            ),
            slot("city", "@city", "Where?", handler("nomatch", "#any", "skip_slot")),
            slot("day", "@sys-date", None, value="<? @sys-date.reformatDateTime('EEEE') ?>"),
            slot("sure", "#yes && slot_in_focus", "Sure?", value="yes", conditions="$people > 4"),
            handler("generic", "#stop", "skip_all_slots", say="Stopped."),
            handler("generic", "#help", say="I book tables."),
            response("has_skipped_slots", "Skipped."),
            response(None, "$people $city $day"),
        ]
        return skill(
            {"type": "frame", "conditions": "#book", "children": children, **settings},
            {"conditions": "#hours", "say": "Always open.", "digress_in": "returns"},
            {"conditions": "#bye", "say": "Bye."},
            {"conditions": "anything_else", "say": "Pardon?"},
        )

    return imported


def test_slots_are_filled_checked_and_replaced_as_in_watson(booking):
    bot = booking()
    assert bot.send(intent="book") == ["How many, and where?"]
    assert bot.send(number=9) == ["Too many.", "How many?"]
    assert bot.send("cancel") == bot.send(intent="hours") == bot.send() == ["A number, please."]
    assert bot.send(intent="help") == ["I book tables.", "How many?"]
    assert bot.send(intent="yes", number=2, date="2027-02-01") == ["Where?"]
    assert bot.send(number=5) == ["Not 2.", "Where?"]
    assert bot.send(city="Rome") == ["Sure?"]
    assert bot.send(intent="yes") == ["5 Rome Monday"]
    assert bot.send(intent="book") == ["5 Rome Monday"]


def test_handlers_skip_one_slot_or_all(booking):
    bot, other = booking(), booking()
    assert bot.send(intent="book", number=2) == other.send(intent="book", number=2) == ["Where?"]
    assert bot.send(intent="stop") == ["Stopped.", "Skipped."]
    assert other.send(intent="any") == ["Skipped."]


@pytest.mark.parametrize(("setting", "bye"), [("allow_all", ["Bye."]), ("allow_returning", ["Where?"])])
def test_a_digression_from_slots_returns_only_if_its_node_says_so(booking, setting, bye):
    bot = booking(digress_out_slots=setting)
    bot.send(intent="book", number=2)
    assert bot.send(intent="hours") == ["Always open.", "Where?"]
    assert bot.send() == ["Where?"]
    assert bot.send(intent="bye") == bye


def test_a_digression_from_children_returns_to_their_question(skill):
    asking = "<? returning_from_digression ? 'So, tea?' : 'Tea?' ?>"
    bot = skill(
        {"conditions": "#drink", "say": asking, "children": [{"conditions": "#yes", "say": "Here."}]},
        {
            "type": "folder",
            "digress_in": "returns",
            "children": [
                {"conditions": "#hours", "say": "Open."},
                {"conditions": "#agent", "say": "Bye.<? clearDialogStack() ?>"},
            ],
        },
    )
    assert [bot.send(intent=intent) for intent in ("drink", "hours", "yes", "drink", "agent")] == [
        ["Tea?"], ["Open.", "So, tea?"], ["Here."], ["Tea?"], ["Bye."],
    ]  # fmt: skip


@pytest.mark.parametrize("value", ["@city", "<? @city.toUpperCase() ?>"])
def test_one_value_fills_one_of_two_slots_of_its_entity(skill, value):
    slots = [slot("from", "@city", "From?", value=value), slot("to", "@city", "To?", value=value)]
    bot = skill({"type": "frame", "conditions": "#go", "say": "$from > $to", "children": slots})
    assert bot.send(intent="go", city="Rome") == ["To?"]
    assert bot.send(city="New York")[0].title() == "Rome > New York"


def test_slots_that_save_to_one_variable_are_one_question(skill):
    slots = [
        slot("size", "@sys-number", "How many?", handler("filled", say="$size it is.")),
        slot("size", "#alone", None, handler("filled", say="Just you."), value=1),
        slot("size", "entities['sys-number']", None, value=0),
    ]
    for heard, said in [
        ({"number": 4}, ["4 it is.", "For 4."]),
        ({"intent": "alone"}, ["Just you.", "For 1."]),
        ({"number": 0}, ["For 0."]),
    ]:
        bot = skill({"type": "frame", "conditions": "#book", "say": "For $size.", "children": slots})
        assert (bot.send(intent="book"), bot.send(**heard)) == (["How many?"], said)
    assert not bot.report.losses


def test_one_message_fills_the_slots_of_two_nodes_in_a_row(skill):
    day, city = slot("at", "@sys-time", "When?"), slot("to", "@city", "Where?")
    bot = skill(
        {"type": "frame", "conditions": "#go", "next_step": jump("where", "body"), "children": [day]},
        {"type": "frame", "dialog_node": "where", "say": "$to at $at", "children": [city]},
    )
    assert bot.send(intent="go", time="09:30", city="Rome") == ["Rome at 09:30:00"]


def test_credentials_become_environment_variables_and_webhooks_stay_off(skill):
    call = {"name": "main_webhook", "type": "webhook", "parameters": {"q": "$n"}, "result_variable": "answer"}
    responses = [response("$answer", "$answer.text"), response("anything_else", "Down.")]
    headers = [{"name": "Authorization", "value": "Basic hunter22"}, {"name": "Accept", "value": "text/json"}]
    bot = skill(
        {
            "conditions": "#hello",
            "context": {"db": {"password": "hunter22"}},
            "actions": [call],
            "children": responses,
        },
        webhooks=[
            {"name": "main_webhook", "url": "http://127.0.0.1:9/hook?key=hunter22", "headers": headers}
        ],
    )
    assert "hunter22" not in bot.yaml + json.dumps(bot.report.to_json())
    assert sorted(bot.report.environment) == [
        "BOT_DB_PASSWORD",
        "BOT_MAIN_WEBHOOK_AUTHORIZATION",
        "BOT_MAIN_WEBHOOK_URL",
    ]
    assert not bot.bot.file.webhooks["main_webhook"].enabled
    assert bot.send(intent="hello", results=[None]) == ["Down."]
    assert bot.send(intent="hello", results=[{"text": "Up."}]) == ["Up."]


def test_a_client_action_is_a_payload_and_the_dialog_waits_for_its_result(skill):
    action = {"name": "find", "type": "client", "parameters": {"id": "@city"}, "result_variable": "found"}
    child = {"dialog_node": "tell", "conditions": "true", "say": "It is $found."}
    bot = skill(
        {
            "conditions": "#hello",
            "actions": [action],
            "next_step": jump("tell", "condition"),
            "children": [child],
        }
    )
    bot.send(intent="hello", city="Rome")
    assert [reply.payload for reply in bot.turn.replies] == [
        {"actions": [{**action, "parameters": {"id": "Rome"}}]}
    ]
    assert bot.send("", variables={"found": "near"}) == ["It is near."]
    assert bot.report.host_variables == ("found",)


def test_entities_are_found_as_watson_finds_them(skill):
    entities = [
        {"entity": "genre", "values": [{"value": "jazz"}]},
        {"entity": "thing", "values": [{"value": "music", "synonyms": ["jazz"]}]},
        {
            "entity": "contact",
            "values": [
                {"value": "code", "patterns": [r"X\d+"]},
                {"value": "mail", "patterns": [r"\w+@\w+\.org"]},
            ],
        },
        {"entity": "sys-number", "values": []},
    ]
    bot = skill({"conditions": "@contact:mail", "say": "@contact @contact.literal"}, entities=entities)
    heard = dimmi.train(bot.folder, encoder="none").parse("jazz for 3 days from tomorrow")
    assert [(found.entity, found.value) for found in heard.entities] == [
        ("genre", "jazz"),
        ("thing", "music"),
        ("number", 3),
    ]
    assert bot.send("X12", contact="X12") == []
    assert bot.send("al@example.org", contact="al@example.org") == ["mail al@example.org"]


def test_a_skills_own_time_entity_is_not_taken_for_the_system_one(skill):
    entities = [{"entity": "time", "values": [{"value": "morning"}]}]
    bot = skill({"conditions": "@time:morning", "say": "Good @time."}, entities=entities)
    assert bot.send(time="morning") == ["Good morning."]


def test_what_no_built_in_entity_finds_is_a_loss_and_leaves_no_user_stuck(skill):
    slots = [slot("place", "@sys-location", None), slot("place", "@city", "Where?")]
    entities = [{"entity": name} for name in ("city", "sys-location", "sys-date")]
    frame = {"type": "frame", "conditions": "#go", "say": "To $place.", "children": slots}
    bot = skill(frame, entities=entities, language="de")
    assert [bot.send(intent="go"), bot.send("Ulm")] == [["Where?"], ["To Ulm."]]
    assert [loss.what.split()[0] for loss in bot.report.losses] == ["dates", "@sys-location,"]


def test_examples_keep_their_count_their_mentions_and_their_language(skill):
    examples = [
        {"text": "😀 to Oslo", "mentions": [{"entity": "city", "location": [6, 10]}]},
        {"text": "in @city [now]"},
    ]
    bot = skill(
        {"conditions": "#go && intents[0].confidence > 0.7"},
        intents=[{"intent": "go", "examples": examples}, {"intent": "empty", "examples": []}],
        counterexamples=[{"text": "never"}],
        language="pt-br",
    )
    assert (bot.report.intents, bot.report.examples) == (2, 2)
    assert "😀 to [Oslo](city)\n    in Rome \\[now\\]" in bot.yaml
    assert "never" in bot.bot.file.out_of_scope[""]
    assert bot.bot.file.language[0].lower() == "pt-br"
    assert [remark.where for remark in bot.report.confidence_conditions] == ["node node_1"]


def test_disambiguation_is_on_only_if_the_skill_had_it(skill):
    nodes = [
        {"conditions": "#a", "title": "Pay"},
        {"conditions": "#b", "title": "Hi", "disambiguation_opt_out": True},
    ]
    bot = skill(*nodes, system_settings={"disambiguation": {"enabled": True, "prompt": "Which?"}})
    assert bot.bot.file.repair == ("clarify",)
    assert [bool(node.label) for node in bot.bot.file.dialog] == [True, False]
    assert skill(*nodes).bot.file.repair == ()


def test_a_skill_is_found_inside_an_assistant_and_actions_are_refused(skill):
    actions = {"type": "action", "name": "steps", "workspace": {"actions": [{"action": "a"}]}}
    bot = skill(
        {"conditions": "#hello", "say": "Hi."},
        wrap=lambda w: {"assistant_skills": [actions, {"workspace": w}]},
    )
    assert bot.send(intent="hello") == ["Hi."]
    assert [loss.where for loss in bot.report.losses] == ['skill "steps"']
    with pytest.raises(DimmiError, match="actions skill"):
        skill(wrap=lambda _: actions)


@pytest.mark.parametrize(
    ("export", "why"),
    [
        (
            {
                "skills": [
                    {"workspace": {"dialog_nodes": []}},
                    {"type": "action", "workspace": {"actions": []}},
                ]
            },
            "actions skill",
        ),
        ({"type": "search", "search_settings": {}}, "search skill"),
        ({"workspace_id": "w", "learning_opt_out": False}, "export=true"),
        ({"logs": [], "pagination": {}}, "dimmi replay"),
    ],
)
def test_another_of_watsons_exports_is_told_apart(skill, export, why):
    with pytest.raises(DimmiError, match=why):
        skill(wrap=lambda _: export)


def test_a_broken_tree_loses_only_what_is_broken(skill):
    nodes = [
        {
            "dialog_node": "a",
            "conditions": "#hello",
            "previous_sibling": "b",
            "next_step": jump("gone", "body"),
        },
        {"dialog_node": "b", "conditions": "#hello", "previous_sibling": "a"},
        {"dialog_node": "lost", "parent": "lost"},
    ]
    bot = skill(dialog_nodes=nodes)
    assert list(bot.bot.nodes) == ["a", "b"]
    assert [loss.where for loss in bot.report.losses] == ["node a", "node lost"]
    assert bot.yaml.count("# NOT IMPORTED") == 2
    with pytest.raises(DimmiError, match='several nodes have the id "b"'):
        skill(dialog_nodes=[nodes[1]] * 2)
