"""IBM's own SDK against an imported skill."""

import json

import pytest
from ibm_cloud_sdk_core import ApiException, authenticators
from ibm_watson.assistant_v1 import AssistantV1, MessageResponse

import dimmi

TOKEN = "open-sesame"
SIZES = [{"label": "Big", "value": {"input": {"text": "the large one"}}}]
NODES = [
    {
        "dialog_node": "node_1",
        "conditions": "welcome",
        "output": {"text": "Hi $name"},
        "context": {"cups": 0},
    },
    {
        "dialog_node": "node_2",
        "title": "Order",
        "previous_sibling": "node_1",
        "conditions": "#order",
        "context": {"cups": "<? $cups + 1 ?>", "text": "@drink"},
        "output": {"generic": [{"response_type": "option", "title": "Size?", "options": SIZES}], "beep": 2},
        "actions": [],
    },
    {
        "dialog_node": "node_3",
        "parent": "node_2",
        "conditions": "true",
        "output": {"text": "<? input.text ?>: $cups"},
    },
    {
        "dialog_node": "node_4",
        "previous_sibling": "node_2",
        "conditions": "anything_else",
        "output": {"text": "Eh?"},
    },
]
SKILL = {
    "intents": [
        {"intent": "order", "examples": [{"text": "👍 2 cups of tea"}, {"text": "I want a coffee"}]},
        {"intent": "bye", "examples": [{"text": "goodbye"}, {"text": "see you later"}]},
    ],
    "entities": [{"entity": "drink", "values": [{"value": "tea"}]}, {"entity": "sys-number", "values": []}],
    "dialog_nodes": NODES,
}


@pytest.fixture(scope="module")
def client(serving, write_bot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("watson")
    (folder / "skill.json").write_text(json.dumps(SKILL))
    dimmi.import_bot(folder / "skill.json", folder / "cafe")
    bots = [folder / "cafe", write_bot("dialog: [{say: Ciao}]", name="other")]
    with (
        serving(bots, folder / "log.db", DIMMI_BOT_TOKENS=f"cafe={TOKEN}") as client,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("NO_PROXY", "127.0.0.1")
        yield client


@pytest.fixture
def message(client):
    def send(text=None, after=None, by=None, workspace="cafe", **more):
        assistant = AssistantV1("2021-11-27", by or authenticators.BearerTokenAuthenticator(TOKEN))
        assistant.set_service_url(str(client.base_url))
        more |= {"context": after["context"]} if after else {}
        result = assistant.message(workspace, input=text and {"text": text}, **more).get_result()
        MessageResponse.from_dict(result)  # It insists on the fields that Watson always sends.
        return result

    return send


def test_a_conversation_goes_on_through_its_context(message):
    opened = message(context={"name": "Ada"})
    assert opened["output"]["text"] == ["Hi Ada"]
    asked = message("👍 2 cups of tea", opened)
    assert asked["intents"] == [{"intent": "order", "confidence": 1.0}]
    assert [(each["entity"], each["value"], each["location"]) for each in asked["entities"]] == [
        ("sys-number", "2", [3, 4]),
        ("drink", "tea", [13, 16]),
    ]
    assert asked["output"] == {
        "text": [],
        "generic": [{"response_type": "option", "title": "Size?", "options": SIZES}],
        "nodes_visited": ["node_2"],
        "log_messages": [],
        "beep": 2,
    }
    assert asked["context"].items() >= {"name": "Ada", "cups": 1, "text": "tea"}.items()
    assert asked["context"]["system"]["dialog_stack"] == [{"dialog_node": "node_2"}]
    asked["context"]["cups"] = 7
    del asked["context"]["name"]
    done = message("the large one", asked)
    assert done["output"]["text"] == ["the large one: 7"]
    assert "name" not in done["context"]
    assert done["context"]["conversation_id"] == opened["context"]["conversation_id"]


def test_a_call_without_a_context_is_a_new_conversation_whose_first_message_is_its_own(message):
    assert message()["context"]["cups"] == 0
    assert message("I want a coffee", context={"cups": 4})["output"]["nodes_visited"] == ["node_2"]


def test_an_earlier_context_takes_the_conversation_back_there(message):
    asked = message("I want a coffee", message())
    assert [message("small", asked)["output"]["text"] for _ in range(2)] == [["small: 1"]] * 2


def test_a_conversation_that_began_on_watson_goes_on(message):
    system = {"dialog_stack": [{"dialog_node": "node_2"}], "dialog_request_counter": 5}
    done = message("small", context={"conversation_id": "from-watson", "system": system, "cups": 3})
    assert done["output"]["text"] == ["small: 3"]
    assert done["context"]["system"]["dialog_turn_counter"] == 6


def test_a_client_may_give_the_intent_and_the_entities(message):
    given = {"intents": [{"intent": "order"}], "entities": [{"entity": "drink", "value": "mate"}]}
    assert message("goodbye", message(), **given)["context"]["text"] == "mate"


def test_alternate_intents_are_ranked(message):
    assert [each["intent"] for each in message("goodbye", alternate_intents=True)["intents"]] == [
        "bye",
        "order",
    ]


@pytest.mark.parametrize("key", [TOKEN, "wrong"])
def test_the_token_may_be_an_api_key_or_a_password(client, message, key):
    for by in (
        authenticators.IAMAuthenticator(key, url=str(client.base_url)),
        authenticators.BasicAuthenticator("apikey", key),
    ):
        if key == TOKEN:
            assert message(by=by)["context"]["cups"] == 0
        else:
            with pytest.raises(ApiException, match="401"):
                message(by=by)


def test_a_direct_caller_without_a_token_talks_but_has_no_variables(message):
    by = authenticators.NoAuthAuthenticator()
    asked = message("I want a coffee", message(by=by), by)
    assert asked["context"].keys() == {"conversation_id", "system"}
    assert message("small", asked, by)["output"]["text"] == ["small: 1"]
    assert message("goodbye", asked, by)["output"]["text"] == ["Eh?"]
    with pytest.raises(ApiException, match="Only a caller with a token may send variables"):
        message(by=by, context={"cups": 3})


def test_refusals_reach_the_client_with_their_reasons(client, message):
    with pytest.raises(ApiException, match="limited to the conversations of some bots"):
        message(workspace="other")
    with pytest.raises(ApiException, match=r"at most 10000 characters.*400"):
        message("a" * 10_001)
    assert "Put /rasa/BOT before the path" in client.post("/webhooks/rest/webhook", json={}).json()["message"]
