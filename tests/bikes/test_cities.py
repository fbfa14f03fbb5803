import pytest

from dimmi_bikes.cities import city_at, find_city
from dimmi_bikes.geometry import Point


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("milano", "Milan", "IT"),
        ("Torino Italia", "Turin", "IT"),
        ("Parigi", "Paris", "FR"),
        ("Paris, TX", "Paris", "US"),
        ("Monaco di Baviera", "Munich", "DE"),
        ("FORLI'", "Forlì", "IT"),
        ("Lillestrom", "Lillestrøm", "NO"),
        ("Bardonecchia", "Bardonecchia", "IT"),
    ],
)
def test_a_town_is_found_by_any_usual_spelling(text, name, country):
    city = find_city(text)
    assert (city.name, city.country) == (name, country)


@pytest.mark.parametrize("text", ["", "?", "the", "my city", "Italy", "'; DROP TABLE towns"])
def test_other_words_are_no_town(text):
    assert find_city(text) is None


def test_a_shared_name_means_the_nearer_town():
    assert find_city("Cambridge", near=Point(42.36, -71.06)).country == "US"
    assert find_city("Cambridge", near=Point(51.5, -0.1)).country == "GB"


def test_a_village_on_another_continent_needs_its_region():
    assert find_city("home", near=Point(45, 7)) is None
    assert find_city("Home, WA", near=Point(45, 7)).country == "US"


def test_a_position_is_in_its_town_rather_than_its_quarter():
    assert city_at(Point(45.0318, 7.6665)).called("it") == "Torino"
    assert city_at(Point(40, -40)) is None
