# Run these with: dimmi test <the bot's folder>
# `results` stand in for the actions, so the tests hold whatever settings.yml says.
tests:
  - name: a missing position is asked for, and a bare place answers
    turns:
      - user: I could use a bike
        bot: Where are you?
        expect: {intent: search_bike}
      - user: piazza statuto
        results:
          resolve_place: &statuto {location: {name: Piazza Statuto, point: [45.0762, 7.6706]}}
          run_search: &found
            answer:
              status: found
              station: {id: susa, name: Porta Susa, bikes: 11, ebikes: 3, docks: 13, system: Bici, rent: "https://bici.example/susa"}
              way: {metres: 530, length: 530 m, minutes: 9, heading: SW}
              estimated: true
              link: https://map.example/walk
        bot: ["has 11 bikes (3 electric). It is 530 m south-west of Piazza Statuto", Estimated from the straight line]
        expect: {buttons: [Directions, Rent, Another one, 👍, 👎]}
      - user: could you reserve it for me
        bot: I cannot book or unlock bikes
        expect: {buttons: [Rent]}
      - user: show me a different station
        results: {run_search: {answer: {status: none}}}
        bot: I see no other bike within 5 km of Piazza Statuto.

  - name: a position is used for two hours, and then confirmed
    time: 2027-01-04T10:00
    memory: {position: {name: Piazza Statuto, point: [45.0762, 7.6706], time: 1799053200}}
    turns:
      - user: where can I return my bike
        minutes_later: 119
        results: {run_search: *found}
        bot: has 13 free docks
      - user: where can I return my bike
        minutes_later: 2
        bot: Are you still near
      - button: "No"
        bot: Where are you?

  - name: namesakes are asked about
    turns:
      - user: a bike near the museum
        results:
          resolve_place:
            location: null
            doubts: {location: {words: museum, choices: [{label: Museo Egizio}, {label: Museo del Cinema}]}}
        bot: Which “museum” do you mean?
        expect: {buttons: [Museo Egizio, Museo del Cinema]}

  - name: a trip in Italian, with Lei and a warning of rain
    memory: {position: {name: Piazza Statuto, point: [45.0762, 7.6706], time: 1799053200}}
    turns:
      - user: scusi, potrebbe indicarmi come arrivare al Lingotto?
        results:
          resolve_place: {to: {name: Lingotto, point: [45.0318, 7.6665]}}
          run_search:
            answer:
              status: trip
              minutes: 31
              station: {name: Porta Susa, bikes: 11}
              dock: {name: Museo dell'Automobile, docks: 1}
              way: {metres: 530, length: 530 m, minutes: 7}
              ride: {metres: 4500, length: "4,5 km", minutes: 19}
              last: {metres: 400, length: 400 m, minutes: 5}
              rain: {minutes: 20}
        bot: [Cammini 7 min, "Pedali 19 min (4,5 km)", che ha 1 posto libero, Ancora 5 min a piedi, pioggia tra circa 20 min]
      - user: ti ringrazio, ciao
        expect: {variables: {formal: false}}

  - name: a hurry makes the bot brief for an hour
    turns:
      - user: find me a bike near Piazza Statuto, I am in a hurry
        results: {resolve_place: *statuto, run_search: *found}
        bot: "530 m south-west: 11 bikes."
        expect: {variables: {mode: direct}}
      - user: thanks
        minutes_later: 61
        expect: {variables: {mode: normal}}

  - name: small talk makes it conversational, and asking for brevity lasts
    turns:
      - user: hello, how are you today?
        bot: Very well
        expect: {variables: {mode: chatty}}
      - user: keep it short
        expect: {variables: {mode: direct}}
      - user: thanks
        minutes_later: 600
        expect: {replies: 👌}

  - name: a town without data gets the nearest that have some
    turns:
      - user: does this work in Cuneo?
        results: {check_city: {answer: {status: uncovered, city: Cuneo, nearest: [Turin (77 km)]}}}
        bot: "The nearest that I cover: Turin (77 km)."
        expect: {intent: city_supported, slots: {location: Cuneo}}

  - name: another subject is turned away
    turns:
      - user: who wrote the Divine Comedy
        expect: {intent: null, outcome: fallback}
