import textwrap

import pytest

import dimmi

TRAVEL = r"""
intents:
  plan_trip: |
    I need to get from [Milan](from) to [Rome](to)
    how do I go to [Turin](to) from [Naples](from)
    find me a train to [Florence](to)
    trains from [Venice](from) to [Milan](to) [tomorrow](day)
    I want to travel to [Naples](to) on [Friday](day)
    is there a connection from [Rome](from)
    book [two](people) seats from [Turin](from) to [Venice](to)
    get me [3](people) tickets to [Milan](to)
    I am leaving from [Florence](from) and going to [Rome](to)
  weather: |
    what is the weather like in [Rome](city)
    will it rain in [Turin](city) [tomorrow](day)
    is it cold in [Milan](city)
    give me the forecast for [Venice](city)
    do I need an umbrella [today](day)
  send_receipt: |
    send the receipt to [ada@example.org](address)
    mail my invoice to [bob.ross@example.com](address)
    I need the receipt for booking [AB1234](booking)
    can I get an invoice for [ZX9981](booking)
  cancel_ticket: |
    cancel my ticket
    I want to cancel the booking
    please cancel my trip
    I would like to cancel my reservation
  opening_hours: |
    when do you open
    what are your opening hours
    is the ticket office open on weekends
    what time does the desk close
  light_on: |
    turn the reading light on
    switch on the lamp
    lights on please
  light_off: |
    turn the reading light off
    switch off the lamp
    lights off please
entities:
  city:
    Rome: [Roma, the eternal city]
    Milan: [Milano]
    Turin: [Torino]
    Naples: []
    Florence: []
    Venice: []
    Forlì: []
    Reggio Calabria: []
    Bologna: []
    广州: []
patterns:
  booking: '[A-Z]{2}\d{4}'
slots: {from: city, to: city, day: date, people: number, hour: time, address: email}
"""


@pytest.fixture(scope="session")
def model_of(tmp_path_factory):
    """Trains on the NLU part of a bot.yml."""

    def train(yaml, **options):
        folder = tmp_path_factory.mktemp("bot")
        (folder / "bot.yml").write_text(textwrap.dedent(yaml) + "dialog: [{say: ok}]\n", encoding="utf-8")
        return dimmi.train(folder, **options)

    return train


@pytest.fixture(scope="session")
def travel(model_of):
    """A small bot whose author wrote only single sentences."""
    return model_of(TRAVEL)
