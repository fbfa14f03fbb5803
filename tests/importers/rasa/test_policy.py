"""What an imported bot does next: rules, stories, and what lies off them."""

import pytest

import dimmi


def test_the_same_intent_gets_the_reply_of_its_story(project):
    bot = project(stories="tea MILK yes POUR; cake CREAM yes WHIP")
    assert (bot.talk("tea yes"), bot.talk("cake yes")) == ("pour", "whip")


def test_off_a_story_the_longest_matching_history_wins_and_then_the_usual_reply(project):
    bot = project(
        stories="tea SIZE big SURE yes POT; cake SIZE big SURE yes TRAY; soup SURE yes BOWL; "
        "greet HI yes GOOD; thanks WELCOME yes GOOD; bye CIAO yes GOOD; joke HAHA"
    )
    assert bot.talk("greet joke cake big yes") == "tray"
    assert bot.talk("tea big yes soup yes") == "bowl"
    assert bot.talk("joke yes") == "good"


def test_a_rule_outranks_a_story_and_the_import_says_so(project):
    bot = project(stories="greet HI bye STAY", rules="bye CIAO")
    assert bot.talk("greet bye") == "ciao"
    [loss] = bot.losses
    assert loss.startswith("data/stories.yml:2:")
    assert 'contradicts the rule "bye CIAO"' in loss
    assert "NOT IMPORTED (data/stories.yml:2)" in bot.yaml


def test_a_turn_that_only_a_rule_knows_does_not_break_a_story(project):
    bot = project(stories="tea MILK yes POUR; cake CREAM yes WHIP; pie CREAM yes WHIP", rules="who BOT")
    assert bot.talk("tea who yes") == "pour"


def test_a_rule_reads_the_last_action_the_start_and_slots(project):
    bot = project(
        "slots: {member: {type: bool, mappings: [{type: from_intent, intent: join, value: true}]}}",
        """
        rules:
        - {rule: a, steps: [action: utter_rate, intent: yes, action: utter_thanks]}
        - {rule: b, conversation_start: true, steps: [intent: greet, action: utter_welcome]}
        - {rule: c, condition: [slot_was_set: [member]], steps: [intent: price, action: utter_free]}
        """,
        rules="done RATE; yes FINE; greet AGAIN; price TEN; join JOINED",
    )
    assert (bot.talk("done yes"), bot.talk("done price yes")) == ("thanks", "fine")
    assert (bot.talk("greet"), bot.talk("greet greet")) == ("welcome", "again")
    assert (bot.talk("price"), bot.talk("join price")) == ("ten", "free")


@pytest.mark.parametrize(
    ("slot", "first", "second", "like_first", "like_second"),
    [
        ("type: text", "x", "null", "y", None),
        ("type: bool", "true", "false", "true", False),
        ("type: categorical, values: [low, high]", "low", "high", "LOW", "high"),
        ("type: categorical, values: [low, high]", "low", "__other__", "low", "middling"),
        ("type: list", "[a]", "[]", ["b", "c"], []),
        ("type: float, max_value: 100", "100", "0", 250, -1),
    ],
)
def test_stories_branch_on_what_an_action_sets(project, slot, first, second, like_first, like_second):
    bot = project(
        f"actions: [action_look]\nslots: {{found: {{{slot}, mappings: [type: custom]}}}}",
        f"""
        stories:
        - {{story: a, steps: [intent: ask, action: action_look, slot_was_set: [found: {first}], action: utter_a]}}
        - {{story: b, steps: [intent: ask, action: action_look, slot_was_set: [found: {second}], action: utter_b]}}
        """,
    )
    replies = [bot.talk("ask", results={"action_look": {"found": v}}) for v in (like_first, like_second)]
    assert replies == ["a", "b"]


def test_an_entity_steers_a_story_unless_its_intent_ignores_it(project):
    stories = """
        stories:
        - {story: a, steps: [{intent: weather, entities: [city: Rome]}, action: utter_sunny]}
        - {story: b, steps: [intent: weather, action: utter_where]}
        """
    bot = project("entities: [city]", stories)
    assert (bot.talk("weather", city="Oslo"), bot.talk("weather")) == ("sunny", "where")
    deaf = project("entities: [city]\nintents: [weather: {use_entities: []}]", stories)
    assert deaf.talk("weather", city="Oslo") == deaf.talk("weather")


def test_checkpoints_and_or_join_stories(project):
    bot = project(
        "actions: [action_look]\nslots: {size: {type: categorical, values: [s, l], mappings: [type: custom]}}",
        """
        stories:
        - story: start
          steps: [or: [intent: tea, intent: /cake], action: utter_sure, checkpoint: asked]
        - {story: again, steps: [checkpoint: asked, intent: what, action: utter_sure, checkpoint: asked]}
        - story: go
          steps:
          - checkpoint: asked
          - intent: yes
          - action: action_look
          - or: [slot_was_set: [size: s], slot_was_set: [size: l]]
          - checkpoint: looked
        - {story: small, steps: [{checkpoint: looked, slot_was_set: [size: s]}, action: utter_small]}
        - {story: large, steps: [{checkpoint: looked, slot_was_set: [size: l]}, action: utter_large]}
        - {story: orphan, steps: [checkpoint: nowhere, intent: no, action: utter_never]}
        """,
        stories="greet HI yes GOOD",
    )
    assert bot.talk("cake what what yes", results={"action_look": {"size": "l"}}) == "large"
    assert bot.talk("tea yes", results={"action_look": {"size": "s"}}) == "small"
    assert bot.talk("greet yes") == "good"
    [loss] = bot.losses
    assert 'no story leads to its checkpoint "nowhere"' in loss


def test_a_rule_that_does_not_wait_hands_over_to_what_follows(project):
    bot = project(
        data="""
        rules:
        - {rule: a, steps: [intent: greet, action: utter_hi], wait_for_user_input: false}
        - {rule: b, steps: [action: utter_hi, action: utter_menu]}
        """
    )
    assert bot.talk("greet") == "hi, menu"


def test_an_intent_triggers_its_action(project):
    assert project("intents: [greet: {triggers: utter_hi}]").talk("greet") == "hi"


def test_a_message_out_of_scope_is_nlu_fallback(project):
    bot = project(rules="nlu_fallback REPHRASE; greet HI")
    assert (bot.send(None), bot.turn.outcome) == ("rephrase", "fallback")
    assert project("responses: {utter_default: [text: Pardon]}").send(None) == "Pardon"
    assert project(files={"config.yml": "language: it"}).send(None) == "Scusa, non ho capito."


def test_the_two_stage_fallback_offers_the_likeliest_intent_and_then_gives_up(project):
    bot = project(
        "responses: {utter_default: [text: I give up], utter_ask_rephrase: [text: Other words]}",
        """
        rules:
        - rule: unsure
          steps: [intent: nlu_fallback, action: action_two_stage_fallback, active_loop: action_two_stage_fallback]
        """,
        rules="greet HI",
    )
    assert [bot.send(None), bot.send(None, button="Yes")] == ["Did you mean 'greet'?", "hi"]
    refusing = [bot.send(None, button=button) for button in (None, "No", None, "No")]
    assert refusing == ["Did you mean 'greet'?", "Other words", "Did you mean 'greet'?", "I give up"]


def test_a_restart_forgets_the_slots(project):
    bot = project(
        "entities: [name]\nslots: {name: {type: text, mappings: [{type: from_entity, entity: name}]}}",
        "rules: [{rule: a, steps: [intent: bye, action: utter_ciao, action: action_restart]}]",
        rules="greet HI",
    )
    bot.send("greet", name="Ada")
    assert (bot.send("bye"), bot.state.variables["name"]) == ("ciao", None)


def test_test_stories_become_tests_and_teach_the_bot_nothing(project):
    tests = """
        stories:
        - story: known
          steps: [{user: opening hours, intent: faq/hours}, action: utter_faq/hours]
        - story: never taught
          steps: [{user: hello, intent: greet}, action: utter_other]
        """
    bot = project(
        "responses: {utter_faq/hours: [text: At nine]}",
        "nlu: [{intent: faq/hours, examples: [when do you open]}]",
        rules="greet HI; faq FAQ",
        files={"tests/test_stories.yml": tests},
    )
    results = dimmi.run_tests(bot.folder).results
    assert [(result.name, result.passed) for result in results] == [("known", True), ("never taught", False)]
