"""The template with its real model and actions. Expected stations are read off the feeds by hand."""

import time

import pytest

import dimmi
from dimmi_bikes import clock


@pytest.fixture
def open_chat(tmp_path):
    """`say = open_chat(settings)`. It takes a text or a (lat, lon), and gives the replies as one text."""
    runtimes = []

    def open_bot(settings=""):
        bot = dimmi.init(tmp_path / "bikes", "bikes")
        (bot / "settings.yml").write_text(f"suggestions: false\n{settings}")
        runtimes.append(runtime := dimmi.Runtime(bot, f"sqlite:///{tmp_path}/log.db"))

        def say(what, minutes=0):
            content = (
                {"text": what} if isinstance(what, str) else {"location": {"lat": what[0], "lon": what[1]}}
            )
            message = dimmi.Message(conversation="c", **content)
            say.turn = runtime.send("bikes", message, at=clock.now() + 60 * minutes).turn
            assert say.turn.outcome != "error"
            return " ".join(map(str, say.turn.replies)).replace("**", "")

        say.runtime = runtime
        return say

    yield open_bot
    for runtime in runtimes:
        runtime.close()


def test_the_template_is_sound_and_passes_its_own_tests(tmp_path, dimmi_cli):
    bot = dimmi.init(tmp_path / "bikes", "bikes")
    dimmi_cli("check", bot, "--strict")
    assert "FAILED" not in dimmi_cli("test", bot).stdout


def test_the_sample_answers_and_says_that_it_is_one(open_chat):
    say = open_chat()
    assert "Where are you?" in say("I need a bike")
    # The station at this very point has no bike.
    answer = say((45.0684, 7.6866))
    assert "Piazza Castello has 8 bikes" in answer
    assert "Sample data" in answer
    assert "Piazza San Carlo has 5 bikes" in say("another one")
    assert "Piazza Castello has 2 e-bikes" in say("and an electric one?")
    assert "Piazza Carlo Alberto has 14 free docks" in say("where can I leave the bike?", minutes=100)
    assert "Are you still near" in say("find me a bike", minutes=130)
    assert "Piazza Castello has 8 bikes" in say("yes", minutes=130)
    assert "Porta Susa ha 11 bici" in say("trovami una bici vicino a porta susa", minutes=130)


def test_a_place_that_was_not_found_is_not_held_against_later_messages(open_chat):
    say = open_chat()
    assert "cannot find" in say("find a bike near xyzzy street")
    assert say("thanks").endswith("share your location. (share your location)")
    say("i am in piazza statuto")
    assert "near Piazza Statuto" in say("where am i")


def test_a_trip_carries_its_places_over_and_learns_where_home_is(open_chat):
    say = open_chat()
    assert "Where are you?" in say("take me home")
    assert "I do not know where “home” is" in say("I am at Porta Susa")
    assert "From Porta Susa to Lingotto" in say("lingotto")
    assert "From Porta Nuova to Lingotto" in say("and from Porta Nuova?")
    assert "From Lingotto to Politecnico" in say("and from there to the Politecnico")
    assert "From Lingotto to Porta Palazzo" in say("no, I meant Porta Palazzo")
    assert "Lingotto has 10 bikes" in say("a bike near home")


def test_a_place_after_a_no_or_an_apology_corrects_the_last_search(open_chat):
    say = open_chat()
    say("from Porta Susa to the Mole")
    assert "From Porta Susa to Piazza Castello" in say("no, to piazza castello")
    assert "From Porta Nuova to Piazza Castello" in say("oops, from porta nuova")
    say("una bici a piazza castello")
    assert "Piazza Statuto ha 6 bici" in say("no scusa, piazza statuto")


def test_a_choice_among_namesakes_is_asked_once(open_chat):
    say = open_chat()
    say("find a bike near museo")
    labels = [button.label for button in say.turn.replies[-1].buttons]
    assert f"of {labels[1]}" in say("the second one")
    assert f"of {labels[1]}" in say("find a bike near museo")


def test_a_namesake_that_reads_like_a_trip_can_be_chosen(open_chat, recorded):
    say = open_chat(f"feeds: {recorded('paris-velib')}")
    say((48.8566, 2.3522))
    assert "[Bastille - Biscornet]" in say("I want to go to bastille")
    assert "to Bastille - Biscornet in" in say("Bastille - Biscornet")
    say("I need a bike", minutes=200)
    assert "Which" not in say("Gambetta - Père Lachaise", minutes=200)
    say("I need a bike", minutes=400)
    say("Gravelle - Route du Bac", minutes=400)
    assert "near Gravelle - Route du Bac" in say("where am I?", minutes=400)
    say("take me to Place Balard", minutes=600)
    assert "From Diderot - Pierre Bourdan to Place Balard" in say("diderot - pierre bourdan", minutes=600)


def test_booking_and_coverage_are_answered_truthfully(open_chat):
    say = open_chat()
    answer = say("book me a bike near Porta Nuova")
    assert answer.index("I cannot book") < answer.index("Porta Nuova has 14 bikes")
    assert "The nearest that I cover: Turin (12" in say("is Milan supported?")
    assert "no bike data for Milan" in say("a bike in Milan")
    assert "not been connected to a weather service" in say("is it going to rain?")
    assert "Where are you?" in say("where am I?")


def test_a_thumb_rates_the_answer_before_it(open_chat):
    say = open_chat()
    say("a bike near Porta Nuova")
    say("thanks")
    say("👎")
    assert [turn.feedback for turn in say.runtime.store.turns_after("bikes", "c", 0)] == [-1, None, None]


def test_a_live_feed_gives_its_rental_link_rain_and_the_age_of_its_last_data(open_chat, gbfs, double, frozen):
    now = int(time.time())

    def file(**data):
        return {"last_updated": now, "ttl": 0, "version": "2.3", "data": data}

    station = {"station_id": "1", "name": "Quay", "lat": 59.91, "lon": 10.75}
    counts = {"num_bikes_available": 2, "num_docks_available": 3, "last_reported": now}
    flags = dict.fromkeys(("is_installed", "is_renting", "is_returning"), True)
    feed = gbfs(
        "town",
        system_information=file(name="Town Bikes"),
        station_information=file(stations=[station | {"rental_uris": {"web": "https://bikes.example/1"}}]),
        station_status=file(stations=[{"station_id": "1", **counts, **flags}]),
    )
    hourly = {"time": [now + 5400], "precipitation": [2], "weather_code": [61]}
    say = open_chat(f"feeds: {feed}\nweather: {double.serve('/v1/forecast', {'hourly': hourly})}")
    answer = say("a bike near quay")
    assert all(words in answer for words in ("Quay has 2 bikes", "Rain is forecast in about 30 min"))
    assert "Sample" not in answer
    assert "[Rent](https://bikes.example/1)" in say("can you book it?")
    double.serve("/town/station_status.json", b"", status=503)
    frozen(now + 1200)
    assert "from 20 min ago" in say("a bike near quay")


def test_a_mistake_in_the_settings_names_its_line(open_chat):
    with pytest.raises(
        dimmi.DimmiError, match=r'settings.yml:2: "feed" is not a key here. Did you mean "feeds"'
    ):
        open_chat("feed: Milan")


def test_a_question_can_be_dropped_in_either_language(open_chat):
    say = open_chat()
    say("a bike near museo")
    assert "Where are you?" in say("none of these")
    assert "I have dropped that" in say("cancel")
    say("cerco una bici")
    assert "lasciamo stare" in say("annulla")


def test_there_and_back_refer_to_the_last_places(open_chat):
    say = open_chat()
    say("I am at Porta Susa")
    say("a bike near lingoto pls")
    assert "Lingotto has 10 bikes" in say("how far is it?")
    assert "Lingotto has 12 free docks" in say("and docks?")
    assert "From Porta Susa to Lingotto" in say("take me there")
    assert "From Lingotto to Porta Susa" in say("and back")
    say("take me to Porta Nuova")
    assert "Porta Nuova has 10 free docks" in say("where can I leave it?")
    say("another one")
    assert "Porta Nuova has 10 free docks" in say("is there any closer?")
    suggestion = say("suggest a museum").removeprefix("How about ").partition(" (")[0]
    assert suggestion in say("go there")


def test_what_the_bot_does_not_know_is_said(open_chat):
    say = open_chat()
    assert "home is Via Garibaldi. I do not know that house number" in say("I live at via garibaldi 12")
    assert "in zona Via Po. Non conosco quel civico" in say("sono in via po 300")
    assert "I do not know a town called “Xyzzy”" in say("is Xyzzy supported")
    assert "cannot find “hideout”" in say("from hideout to hotel de ville")
    say("cancel")
    assert "Saved: hideout is Lingotto" in say("save lingotto as hideout")
    assert "I do not know the prices" in say("how much does it cost")
    assert "help line of the operator" in say("my bike has a flat tire")
    assert "did not understand" in say("what's the capital of France")
    assert "did not understand" in say("how tall is the Eiffel tower")
    assert say("is Germany covered?") == "For now I only have sample data of Turin."


def test_a_thumb_of_the_platform_makes_the_bot_brief(open_chat):
    say = open_chat()
    assert "Porta Nuova has 14 bikes" in say("a bike near Porta Nuova")
    say.runtime.store.rate("bikes", "c", 1, -1)
    assert "Lingotto: 10 bikes" in say("a bike near Lingotto")


def test_a_feed_that_never_answered_does_not_hide_what_is_covered(open_chat, recorded, double):
    say = open_chat(f"feeds: [{recorded('paris-velib')}, {double.url}/dead/gbfs.json]")
    for request in ("is Rome covered?", "a bike in Rome"):
        answer = say(request)
        assert all(words in answer for words in ("no bike data for Rome", "not answering", "cover: Paris"))
