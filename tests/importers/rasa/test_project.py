"""A project's files, examples and responses."""

import json
import shutil

import pytest

import dimmi

NLU = r"""
    nlu:
    - intent: fly
      examples: |
        - from [NYC]{"entity": "city", "role": "from", "value": "New York"} to [Rome]{"entity": "city", "role": "to"}
        - fly to [the big apple](city:New York) on flight [AB123](flight) [sic]
        no dash
    - intent: "no"
      examples:
      - text: |
          no # thanks
        metadata: {mood: bad}
    - synonym: New York
      examples: |
        - Gotham
    - lookup: city
      examples: |
        - Oslo
    - regex: flight
      examples: |
        - [A-Z]{2}\d{3}
    - regex: zipcode
      examples: |
        - \d{5}
    """


def test_examples_keep_their_roles_synonyms_lookups_and_patterns(project):
    bot = project(files={"data/nlu.yml": NLU})
    file = bot.bot.file
    assert (bot.report.platform, bot.report.intents, bot.report.examples) == ("rasa", 2, 3)
    assert "from [NYC](city_from:New York) to [Rome](city_to)" in bot.yaml
    assert r"fly to [the big apple](city:New York) on flight [AB123](flight) \[sic\]" in bot.yaml
    assert "no # thanks" in bot.yaml
    assert file.slots == {"city_from": "city", "city_to": "city"}
    assert {value: list(words) for value, words in file.entities["city"].items()} == {
        "Oslo": [],
        "New York": ["Gotham"],
    }
    assert file.patterns == {"flight": r"[A-Z]{2}\d{3}"}
    assert [loss.split(",")[0].split(".")[1] for loss in bot.losses] == [
        'yml:3: "no dash" lacks its dash',
        'yml:21: the regex "zipcode" names no entity',
    ]


def test_examples_in_json_are_read(project):
    marks = [{"start": 3, "end": 6, "entity": "city", "value": "New York"}]
    data = {
        "common_examples": [
            {"text": "to NYC", "intent": "fly", "entities": marks},
            {"text": "go", "intent": "fly"},
        ],
        "entity_synonyms": [{"value": "New York", "synonyms": ["Gotham"]}],
        "lookup_tables": [{"name": "city", "elements": ["Oslo"]}],
    }
    bot = project(files={"data/nlu.yml": "", "data/nlu.json": json.dumps({"rasa_nlu_data": data})})
    assert (bot.report.intents, bot.report.examples, bot.losses) == (1, 2, [])
    assert "to [NYC](city:New York)" in bot.yaml
    assert list(bot.bot.file.entities["city"]) == ["Oslo", "New York"]


def test_a_retrieval_intent_says_its_own_response(project):
    bot = project(
        data="""
        nlu: [{intent: faq/hours, examples: [when]}, {intent: faq/place, examples: [where]}]
        responses: {utter_faq/hours: [text: At nine], utter_faq/place: [text: In Turin]}
        """,
        rules="faq FAQ",
    )
    assert (bot.send("faq/place"), bot.send("faq/hours"), bot.losses) == ("In Turin", "At nine", [])


def test_a_tracker_of_the_original_replays_unchanged(project, tmp_path):
    bot = project(
        """
        actions: [action_price]
        slots: {end: {type: any, mappings: [{type: from_entity, entity: city, role: to}]}}
        responses: {utter_faq/hours: [text: At nine], utter_off: [text: "Off to {end}"]}
        """,
        """
        nlu: [{intent: faq/hours, examples: [when]}]
        rules: [{rule: a, steps: [intent: fly, action: action_price, action: utter_off]}]
        """,
        rules="faq FAQ",
    )
    selector = {"all_retrieval_intents": ["faq"], "faq": {"response": {"intent_response_key": "faq/hours"}}}
    rome = {"entity": "city", "role": "to", "value": "Rome", "start": 3, "end": 7}
    events = [
        {
            "event": "user",
            "text": "when",
            "parse_data": {"intent": {"name": "faq"}, "response_selector": selector},
        },
        {"event": "action", "name": "utter_faq"},
        {"event": "bot", "text": "At nine"},
        {"event": "user", "text": "to Rome", "parse_data": {"intent": {"name": "fly"}, "entities": [rome]}},
        {"event": "action", "name": "action_price"},
        {"event": "bot", "text": "90 euros", "data": {"buttons": [{"title": "Buy", "payload": "/buy"}]}},
        {"event": "action", "name": "utter_off"},
        {"event": "bot", "text": "Off to Rome"},
    ]
    (log := tmp_path / "tracker.json").write_text(json.dumps({"sender_id": "ada", "events": events}))
    replayed = dimmi.replay(bot.folder, log, nlu="logged")
    assert (replayed.same, replayed.changes) == ({"actions": 2, "replies": 2}, ())


def test_responses_keep_conditions_buttons_images_and_payloads(project):
    bot = project(
        """
        entities: [tier]
        slots: {tier: {type: text, mappings: [{type: from_entity, entity: tier}]}}
        responses:
          utter_hi:
          - {text: Welcome back, condition: [{type: slot, name: tier, value: gold}]}
          - {text: For Slack, channel: slack}
          - text: Hello # a comment
            image: https://example.com/a.png
            custom: {card: {size: 2, code: "007"}}
            buttons:
            - {title: I am gold, payload: '/greet{{"tier": "gold"}}'}
        """,
        rules="greet HI",
    )
    assert bot.send("greet") == "Hello"
    [reply] = bot.turn.replies
    assert (reply.image, reply.payload) == ("https://example.com/a.png", {"card": {"size": 2, "code": "007"}})
    assert bot.send(None, '/greet{"tier": "gold"}') == "Sorry, I did not understand that."
    assert [bot.send("greet"), bot.send(None, button="I am gold")] == ["Hello", "Welcome back"]
    assert bot.losses == ['domain.yml:4: the variant of "utter_hi" for the channel slack: For Slack']


def test_nulls_anchors_and_emoji_are_read_as_rasa_reads_them(project):
    bot = project(
        r"""
        forms: null
        entities: ~
        slots:
          a: &slot {type: text, initial_value: one, mappings: [type: custom]}
          b: {<<: *slot, initial_value: two}
        responses: {utter_hi: [text: "{a} {b} \uD83D\uDE00"]}
        """,
        rules="greet HI",
        files={"config.yml": "recipe: default.v1\npipeline: null\npolicies: null"},
    )
    assert bot.send("greet") == "one two 😀"


def test_copies_and_other_yaml_are_not_the_bot(project):
    bot = project(
        "responses: {utter_hi: [text: New]}",
        rules="greet HI",
        files={
            "original_domain.yml": "responses: {utter_hi: [text: Old]}",
            "train_test_split/test_data.yml": "nlu: [{intent: greet, examples: [a copy]}]",
            "docker-compose.yml": "services:\n  actions: !reset {}\n  nlu: {}",
        },
    )
    assert (bot.send("greet"), bot.report.examples) == ("New", 1)
    assert [notice.where for notice in bot.report.notices] == [
        "original_domain.yml",
        "train_test_split/test_data.yml",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"domain/a/b.yml": "responses: {utter_hi: [text: Found]}"},
        {"conf/my_domain.yml": "responses: {utter_hi: [text: Found]}"},
        {
            "domain.yml": "intents: [greet]",
            "config.yml": "imports: [skills/hello]",
            "skills/hello/domain.yml": "responses: {utter_hi: [text: Found]}",
        },
    ],
)
def test_a_domain_is_found_in_a_folder_or_an_imported_project(project, files):
    assert project(rules="greet HI", files={"domain.yml": "", **files}).send("greet") == "Found"


def test_what_cannot_run_is_listed(project):
    bot = project(
        data="stories: [{story: e2e, steps: [user: hello there, bot: hi]}]",
        files={
            "config.yml": "pipeline: [name: DIETClassifier, name: mine.Spelling]",
            "data/flows.yml": "flows: {pay: {}}",
            "data/stories.md": "## old\n* greet\n  - utter_hi",
        },
    )
    places = sorted(loss.where for loss in bot.report.losses)
    assert places == ["config.yml:1", "data/data.yml:1", "data/flows.yml", "data/stories.md"]
    assert bot.yaml.count("NOT IMPORTED") == 4


def test_the_action_server_is_off_and_its_token_stays_out_of_the_bot(project):
    endpoints = "action_endpoint: {url: 'http://127.0.0.1:1/webhook', token: s3cret}"
    bot = project("actions: [action_look]", files={"endpoints.yml": endpoints})
    webhook = bot.bot.file.webhooks["action_server"]
    assert (webhook.enabled, webhook.url) == (
        False,
        "http://127.0.0.1:1/webhook?token=${BOT_ACTION_SERVER_TOKEN}",
    )
    assert "s3cret" not in bot.yaml


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"data/nlu.yml": "nlu:\n- intent greet\n"}, "data/nlu.yml:2: .*colon"),
        ({"data/nlu.yml": "nlu:\n  intent: greet\n"}, "data/nlu.yml:1: .*not a list"),
        ({"data/nlu.yml": "", "data/nlu.md": "## intent:greet\n- hi"}, "rasa data convert"),
        ({"data/nlu.yml": "nlu: []"}, "no intent has an example"),
    ],
)
def test_a_project_that_cannot_be_a_bot_is_told_why(project, files, message):
    with pytest.raises(dimmi.DimmiError, match=message):
        project(files=files)


def test_a_zipped_repository_with_the_project_in_a_subfolder(data, tmp_path, dimmi_cli):
    shutil.copytree(data / "bots/rasa/example-moodbot", tmp_path / "repo/bot")
    (tmp_path / "repo/README.md").write_text("A bot.")
    archive = shutil.make_archive(tmp_path / "repo", "zip", tmp_path / "repo")
    report = json.loads(dimmi_cli("import", archive, "-o", tmp_path / "mood", "--json").stdout)
    assert (report["platform"], report["intents"], report["examples"], report["losses"]) == (
        "rasa",
        7,
        67,
        [],
    )


def test_examples_alone_make_a_bot_that_says_what_it_understood(bring):
    bot = bring(
        {"nlu.yml": "nlu:\n- {intent: greet, examples: [hi]}\n- {intent: faq/pay, examples: [how to pay]}"}
    )
    assert "no rules or stories" in bot.report.notices[0].what
    assert dimmi.check(bot.folder).count("error") == 0
    (bot.folder / "a.yml").write_text("tests: [{turns: [{intent: faq/pay, bot: Understood faq/pay.}]}]")
    assert dimmi.run_tests(bot.folder, [bot.folder / "a.yml"]).failed == ()


def test_data_that_comes_from_elsewhere_is_a_loss(project):
    config = "language: en\nimporters: [name: MultiProjectImporter, name: cms.Loader]\nimports: [../billing]"
    outside, custom = project(rules="greet HI", files={"config.yml": config}).losses
    assert 'project "billing"' in outside
    assert "cms.Loader" in custom
