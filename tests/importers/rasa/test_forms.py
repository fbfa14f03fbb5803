"""Slots, their mappings, and forms."""

import pytest

import dimmi

RULES = """
    rules:
    - {rule: start, steps: [intent: book, action: trip_form, active_loop: trip_form]}
    - rule: submit
      condition: [active_loop: trip_form]
      steps: [action: trip_form, active_loop: null, slot_was_set: [requested_slot: null], action: utter_booked]
    stories:
    - story: stop
      steps:
      - intent: book
      - action: trip_form
      - active_loop: trip_form
      - intent: stop
      - action: utter_really
      - intent: affirm
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_stopped
    """
RESPONSES = """
    entities: [city]
    responses:
      utter_ask_city: [text: Where]
      utter_ask_pets: [text: Not this one]
      utter_ask_trip_form_pets: [text: Pets]
      utter_ask_note: [text: Notes]
      utter_booked: [text: "{city}/{pets}/{note}"]
    """
RASA_3 = """
    slots:
      city: {type: text, mappings: [{type: from_entity, entity: city}]}
      pets:
        type: bool
        mappings:
        - {type: from_trigger_intent, intent: book_with_dog, value: true}
        - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: trip_form, requested_slot: pets}]}
      note:
        type: text
        mappings:
        - {type: from_text, not_intent: stop, conditions: [{active_loop: trip_form, requested_slot: note}]}
    forms:
      trip_form: {ignored_intents: [joke], required_slots: [city, pets, note]}
    """
RASA_2 = """
    slots: {city: {type: text}, pets: {type: bool}, note: {type: text}}
    forms:
      trip_form:
        ignored_intents: [joke]
        required_slots:
          city: [{type: from_entity, entity: city}]
          pets:
          - {type: from_trigger_intent, intent: book_with_dog, value: true}
          - {type: from_intent, intent: deny, value: false}
          note: [{type: from_text, not_intent: stop}]
    """


@pytest.fixture(params=[RASA_2, RASA_3], ids=["rasa 2", "rasa 3"])
def trip(request, project):
    dog = "rules: [{rule: dog, steps: [intent: book_with_dog, action: trip_form, active_loop: trip_form]}]"
    return project(
        request.param + RESPONSES, RULES, rules="joke HAHA; deny PITY", files={"data/dog.yml": dog}
    )


def test_a_form_asks_for_each_slot_and_submits(trip):
    replies = [
        trip.send("book"),
        trip.send("inform", city="Rome"),
        trip.send("deny"),
        trip.send(None, "{{ 7 }}"),
    ]
    assert replies == ["Where", "Pets", "Notes", "Rome/false/{{ 7 }}"]
    assert trip.send("deny") == "pity"
    assert trip.losses == []
    assert [problem for problem in dimmi.check(trip.folder).problems if problem.level != "note"] == []


def test_the_message_that_starts_a_form_fills_it(trip):
    assert trip.send("book_with_dog", city="Oslo") == "Notes"


def test_a_form_asks_again_after_a_rule_and_takes_no_ignored_intent(trip):
    assert trip.talk("book deny") == "pity, Where"
    trip.send("inform", city="Rome"), trip.send("deny")
    assert (trip.send("joke"), trip.state.variables["note"]) == ("haha, Notes", None)


def test_a_story_leaves_a_form(trip):
    assert trip.talk("book stop") == "really"
    assert (trip.send("affirm"), trip.send("joke")) == ("stopped", "haha")


def test_in_rasa_2_an_entity_comes_before_the_text_as_the_form_lists_them(project):
    form = "forms: {trip_form: {city: [{type: from_entity, entity: city}, type: from_text]}}"
    bot = project(f"\n    {form}\n    slots: {{city: {{type: text}}}}{RESPONSES}", RULES)
    bot.send("book")
    assert bot.send("inform", "to Rome please", city="Rome").startswith("Rome/")


def test_an_entity_that_fits_two_slots_goes_to_the_one_asked_for_and_a_role_to_its_own(project):
    asked = "{type: from_entity, entity: city, conditions: [active_loop: trip_form]}"
    bot = project(
        f"""
        entities: [city: {{roles: [to]}}]
        slots:
          start: {{type: text, mappings: [{asked}]}}
          end: {{type: text, mappings: [{{type: from_entity, entity: city, role: to}}, {asked}]}}
        forms: {{trip_form: {{required_slots: [start, end]}}}}
        responses:
          utter_ask_start: [text: From]
          utter_ask_end: [text: To]
          utter_booked: [text: "{{start}}-{{end}}"]
        """,
        RULES,
    )
    assert [bot.send("book"), bot.send(None, city="Rome"), bot.send(None, city="Oslo")][1:] == [
        "To",
        "Rome-Oslo",
    ]
    assert [bot.talk("book", city_to="Bern"), bot.send(None, city="Graz")] == ["From", "Graz-Bern"]


def test_slots_keep_their_names_lists_and_initial_values(project):
    bot = project(
        """
        entities: [fruit, amount-of-money]
        slots:
          text: {type: list, mappings: [{type: from_entity, entity: fruit}]}
          amount-of-money: {type: any, mappings: [{type: from_entity, entity: amount-of-money}]}
          code: {type: text, initial_value: "007", mappings: [type: custom]}
          idle: {type: any, mappings: [{type: from_text, conditions: [active_loop: null]}]}
        responses: {utter_sum: [text: "{amount-of-money} {code} {idle} {{as is}}"]}
        """,
        rules="buy SUM",
    )
    assert bot.send("buy", "hey", fruit=["fig", "plum"], **{"amount-of-money": 5}) == "5 007 hey {as is}"
    assert bot.state.variables["text_"] == ["fig", "plum"]


def test_a_validated_form_works_in_a_test_that_gives_no_results(project):
    bot = project(f"{RASA_3}actions: [validate_trip_form]{RESPONSES}", RULES, rules="joke HAHA")
    assert [bot.talk("book joke"), bot.send("inform", city="Rome")] == ["haha, Where", "Pets"]


def test_stories_branch_on_the_question_and_replay_as_tests(project):
    stories = "stories:" + "".join(
        f"""
        - story: why {slot}
          steps:
          - intent: book
          - action: trip_form
          - active_loop: trip_form
          - slot_was_set: [requested_slot: {slot}]
          - intent: why
          - action: utter_why_{slot}
          - action: trip_form"""
        for slot in ("city", "pets")
    )
    asked = (
        "slots:\n      requested_slot: {type: categorical, values: [city, pets], mappings: [type: custom]}"
    )
    files = {"data/why.yml": stories, "tests/test_why.yml": stories}
    bot = project(RASA_3.replace("slots:", asked, 1) + RESPONSES, RULES, files=files)
    assert bot.talk("book why") == "why_city, Where"
    assert [bot.send("inform", city="Rome"), bot.send("why")] == ["Pets", "why_pets, Pets"]
    assert [result.passed for result in dimmi.run_tests(bot.folder).results] == [True, True]


def test_a_test_story_may_name_the_next_question_before_the_form_has_run(project):
    def story(name, *steps):
        return f"- story: {name}\n  steps: [{', '.join(steps)}]\n"

    start, end = (
        "intent: book, action: trip_form, active_loop: trip_form",
        "active_loop: null, action: utter_booked",
    )
    last = "intent: inform, slot_was_set: [requested_slot: null]"
    usual = story("usual", start, last, end, "intent: affirm", "action: utter_bye")
    again = story("again", start.replace("book", "inform"), end, "intent: affirm", "action: utter_more")
    files = {"data/more.yml": f"stories:\n{usual}{again}", "tests/test_it.yml": f"stories:\n{usual}"}
    bot = project(f"{RASA_3}actions: [validate_trip_form]{RESPONSES}", RULES, files=files)
    assert [result.passed for result in dimmi.run_tests(bot.folder).results] == [True]
