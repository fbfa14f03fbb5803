import pytest

from dimmi.turn import Button, Reply


def saying(talk_to, say, more=""):
    return talk_to(f"{more}\ndialog: [{{say: {say}}}]")


@pytest.mark.parametrize(
    ("say", "reply"),
    [
        ("{text: Map, image: 'https://a.example/m.png'}", Reply("Map", image="https://a.example/m.png")),
        ("{text: Where, location: true}", Reply("Where", location=True)),
        ("{text: Done, pause: 1.5}", Reply("Done", pause=1.5)),
        (
            "{payload: {n: 2, zip: 00184, q: '{{ text }}'}}",
            Reply("", payload={"n": 2, "zip": "00184", "q": "hi"}),
        ),
        ("{text: Wait, handoff: angry}", Reply("Wait", handoff={"reason": "angry"})),
        (
            "{text: Pay, buttons: [Later, {label: Now, url: 'https://a.example'}]}",
            Reply("Pay", (Button("Later", "Later"), Button("Now", "Now", "https://a.example"))),
        ),
        (
            "'**Go** [on](https://a.b)'",
            Reply("**Go** [on](https://a.b)", html='<b>Go</b> <a href="https://a.b">on</a>'),
        ),
    ],
    ids=["image", "location", "pause", "payload", "handoff", "buttons", "markdown"],
)
def test_every_kind_of_reply(talk_to, say, reply):
    talk = saying(talk_to, say)
    talk("hi")
    assert talk.turn.replies == (reply,)


def test_a_users_words_are_never_markup(talk_to):
    talk = saying(talk_to, "'**You:** {{ text }}'")
    talk("<i>*a*</i> [b](https://a.example)")
    assert talk.turn.replies[0].html == "<b>You:</b> &lt;i&gt;*a*&lt;/i&gt; [b](https://a.example)"


def test_a_users_words_cannot_make_a_link_run_code(talk_to):
    talk = saying(talk_to, "{text: A, image: '{{ text }}', buttons: [{label: B, url: '{{ text }}'}]}")
    talk("javascript:alert(1)")
    assert talk.turn.replies == (Reply("A"),)


def test_a_reply_may_have_a_condition(talk_to):
    talk = saying(talk_to, "[{when: name, text: 'Hi {{ name }}'}, Welcome]")
    assert (talk("a"), talk("b", variables={"name": "Ada"})) == (["Welcome"], ["Hi Ada", "Welcome"])


def test_a_cycle_goes_round(talk_to):
    talk = saying(talk_to, "{cycle: [A, [B, b], C]}")
    assert [talk("hi") for _ in range(4)] == [["A"], ["B", "b"], ["C"], ["A"]]


def test_chance_follows_the_seed_and_a_variant_that_fits_beats_the_rest(talk_to):
    talk, said = saying(talk_to, "{random: [A, B, {when: vip, text: C}]}"), set()
    for talk.seed in "0123456789":
        said.add((*talk("hi"), *talk("hi")))
    assert said == {("A", "A"), ("B", "B")}
    assert talk("hi", variables={"vip": True}) == ["C"]


@pytest.mark.parametrize(("language", "reply"), [("it", "Ciao"), ("it-CH", "Ciao"), ("de", "Hello")])
def test_a_reply_is_in_the_users_language_or_else_the_bots_first(talk_to, language, reply):
    talk = saying(
        talk_to, "{use: hello}", "language: [en, it, de]\nresponses: {hello: {it: Ciao, en: Hello}}"
    )
    assert talk("hi", language=language) == [reply]


def test_responses_that_use_each_other_end_politely(talk_to):
    talk = saying(talk_to, "{use: a}", "responses: {a: {use: b}, b: {use: a}}")
    talk("hi")
    assert talk.turn.outcome == "error"


def test_truth_values_and_mappings_print_as_they_are_written(talk_to):
    assert saying(talk_to, "'{{ 1 < 2 }} {{ {\"a\": none} }}'")("hi") == ['true {"a":null}']


def test_an_emoji_may_be_spelt_as_json_spells_it(talk_to):
    assert saying(talk_to, r'"Hi \uD83D\uDE00"')("hi") == ["Hi 😀"]
