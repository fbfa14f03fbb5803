import pytest

from dimmi_bikes.recommender.interests import read_interests

TASTE = {"museum": 1, "cafe": 1, "bar": -1}


@pytest.mark.parametrize(
    "text",
    [
        "I like museums and coffee, but not bars",
        "I don't really like pubs. I love history and cafés!",
        "no bars, museums, coffee shops",
        "mi piacciono i musei e il caffè ma non i bar",
        "non mi piacciono le birrerie, adoro musei e caffè",
        "- Museums\r\n- Coffee\r\n\r\nDislikes:\r\n- Bars\r\n",
        "# Non mi piace\n1. bar\n# Mi piace\n1. musei\n2. caffè",
        "likes: museums, coffee\ndislikes: bars, pubs",
        "interest,like\nmuseums,yes\ncoffee,yes\nbars,no",
        '"interesse";"voto"\n"musei";"1,0"\n"caffè";"1,0"\n"bar";"0,0"',
        "interest,like,note\nmuseums,TRUE,\ncoffee,TRUE,daily\nbars,FALSE,too loud",
        ",like,interest\n0,yes,museums\n1,yes,coffee\n2,no,bars",
        "likes,dislikes\nmuseums,bars\ncoffee,",
        '{"dislikes": ["bars"], "likes": ["museums", "caff\\u00e8"]}',
        '{\n "dislikes": [\n  "bars"\n ],\n "likes": [\n  "museums",\n  "coffee"\n ]\n}',
        "interest,rating\nbars,1\nmuseums,5\nparks,3\ncoffee,4",
        "museums: 9\nbars: 3\ncoffee: 8",
        "bars: 1/5\nmuseums\ncoffee",
        '{"museums": true, "bars": false, "coffee": true}',
    ],
)
def test_a_taste_reads_the_same_however_it_is_written(text):
    assert read_interests(text)[0] == TASTE


def test_an_export_gives_the_kinds_that_its_names_tell_and_not_its_links():
    export = '[{"name": "Museo Egizio", "url": "https://example.org/bar/1", "timestamp": 0}, {"name": "Ada"}]'
    assert read_interests(export)[0] == {"museum": 1}


@pytest.mark.parametrize("text", ["bars,1\nparks,1", "bars,1\nparks,2", "bars,1\nparks,250"])
def test_ones_ranks_and_counts_are_not_low_marks(text):
    assert read_interests(text)[0] == {"bar": 1, "park": 1}


def test_a_word_inside_another_is_no_interest():
    assert read_interests("parking, barbers, Barcelona, party, team")[0] == {}


def test_a_heading_reaches_into_the_next_message():
    nothing, heading = read_interests("Dislikes:")
    assert (nothing, read_interests("- pubs", heading)[0]) == ({}, {"bar": -1})
