# BotCycle, the bike-sharing bot of Mensio 2018. Talk to it with: dimmi chat <this folder>
# settings.yml chooses its data, sentences.yml teaches it, and wording.yml holds what it says.
language: [en, it]
time_zone: Europe/Rome
include: [sentences.yml, wording.yml, style.yml, parts/*.yml]
escalation: {after: 3, jump: lost}

entities: {place: []}  # No list: any words may name a place.
slots: {location: place, from: place, to: place}

variables:
  fresh_seconds: 7200  # An older position is confirmed before it is used.
  here_words: '(?i)(right )?(here|me|us|(my )?(current )?(position|location)|where i am|qu[ia]|(la )?(mia )?posizione|dove sono)'
  i_am_words: [i am at, i am in, "i'm at", "i'm in", im at, im in, sono a, sono al, sono in, mi trovo]
  electric_words: [electric, electrical, ebike, ebikes, e-bike, e-bikes, pedelec, assist, assisted, elettrica, elettriche, assistita]
  plain_words: [not electric, non-electric, normal, regular, classic, mechanical, non elettrica, normale, muscolare, classica]
  no_place_words: '(?i)(none|neither)( of (them|these|those))?|nessun[oa]( di quest[ie]| de\w+ due)?|skip|dunno|(i )?(do not|don.?t) know|non (lo )?so|boh'
  there_words: '(?i)\b((go|get|me|ride|cycle) there|(portami|andiamo|vado|andare|arrivo|arrivare) l[iìà]|ci (arrivo|vado|andiamo)|portamici|andarci|arrivarci)\b'
  back_words: "(?i)(ok\\W+)?((and|e|what about|how do i|come)( the| il| al)? )?((get|go|way|ride|take me|per) )?(back|return( trip)?|ritorno|torn(are|o)( indietro)?)( again)?\\W*"
  detail_words: '(?i)((ok|and|e)\W+)?(how (far|long)( away)?( is (it|that)| (does|will) (it|that) take)?|is it (far|full|empty)|(show|send|give)( it| me)*( on)?( an?| the)? (map|directions|way)|map|directions|quanto (dista|è lontan[oa]|ci (vuole|metto))|è (lontan|pien|vuot)[oa]|quant[ei] ce ne sono|(mostrami la )?mappa|indicazioni)\W*'
  same_place_words: '(?i)^(and|e|what about) |\b(there|l[ìà])\W*$'
  trivia_words: '(?i)^(what|who|how|when|why|qual[ei]?|quant[aeio]|chi|perché)\b'  # A question about a place is no position.
  answer:  # The facts that the latest action found.
  setup:  # What actions tell of settings.yml.
  doubts: {}  # By question: why its last answer did not settle it.

fill:
  interrupting: {value: "{{ form.asking is not none }}"}
  dashed:  # The answer is a name such as "Bastille - Biscornet", which the model reads as a trip.
    - when: form.asking and intent in [none, 'plan_trip', 'set_position'] and ' - ' in text
      value: "{{ not mentions('from', 'to', 'at', 'in', 'near', 'da', 'dal', 'dalla', 'a', 'al', 'alla') }}"
    - {value: false}
  ordinal:  # Which of several places the user has chosen.
    - {when: "not doubts[form.asking].choices", value: 0}
    - {when: "text | matches('[1-5]')", value: "{{ text }}"}
    - {when: "text | matches('(?i)(the |il |la )?(first|1st|prim[oa]|nearest|closest)( one)?[.!]?')", value: 1}
    - {when: "text | matches('(?i)(the |il |la )?(second[oa]?|2nd)( one)?[.!]?')", value: 2}
    - {when: "text | matches('(?i)(the |il |la )?(third|3rd|terz[oa])( one)?[.!]?')", value: 3}
    - {value: 0}

dialog:
  - name: same_search_other_bike  # "And an electric one?"
    intent: [search_bike, another]
    when: >-
      contexts.searched and mentions(electric_words, plain_words)
      and not values_of('location') and not mentions('me', 'here', 'qui')
    digress_in: stays
    set:
      search: "{{ search | merge({'electric': not mentions(plain_words), 'need': 'trip' if search.to else 'bike'}) | drop('skip') }}"
    jump: search

  - name: way_back
    when: search.to and text | matches(back_words)
    set: {search: "{{ search | merge({'place': search.to, 'to': search.place}) | drop('skip') }}"}
    jump: search

  - name: dock_at_the_end  # "Where do I leave it?", of a trip.
    intent: search_slot
    when: contexts.searched and search.to and not slots.location and not interrupting and not mentions('here', 'me', 'now', 'qui', 'qua', 'ora')
    set: {search: {need: dock, place: "{{ search.to }}"}}
    jump: search

  - name: other_need_there  # "And docks?", of a place.
    intent: [search_bike, search_slot]
    when: contexts.searched and not search.to and not slots and not interrupting and text | has_pattern(same_place_words) and not mentions('here', 'me', 'qui', 'qua')
    set: {search: {need: "{{ 'dock' if intent == 'search_slot' else 'bike' }}", place: "{{ search.place }}"}}
    jump: search

  - name: answer_again  # "How far is it?"
    when: contexts.searched and answer.station and not interrupting and text | matches(detail_words)
    jump: search

  - name: nothing_closer
    when: contexts.searched and answer.station and not slots and intent in [none, 'another'] and mentions('closer', 'nearer', 'più vicina', 'più vicino')
    set: {search: "{{ search | drop('skip') }}"}
    do: nearest_is
    jump: search

  - name: price
    when: intent in [none, 'info', 'booking', 'for_operator'] and mentions('cost', 'costs', 'price', 'prices', 'costa', 'costano', 'prezzo', 'prezzi', 'tariffe')
    do: no_prices

  - {intent: for_operator, label: {en: A fault or a payment, it: Un guasto o un pagamento}, do: ask_operator}

  # Each request's node forgets the doubts of the last one, and its child asks for what is missing.
  - intent: search_bike
    label: {en: Find a bike, it: Trova una bici}
    digress_in: stays
    set: &request
      request: "{{ intent }}"
      doubts: {}
      there: "{{ none if not text | has_pattern(there_words) else suggestion if contexts.suggested else search.to or search.place }}"
      electric: "{{ false if mentions(plain_words) else true if mentions(electric_words) else search.electric if contexts.searched else none }}"
    wait: false
    then:
      - name: bike_where
        intent: search_bike
        ask:
          location: &location
            prompt: {use: ask_place}
            retry: {use: ask_place}
            default: "{{ memory.position if now.unix - memory.position.time < fresh_seconds and not doubts.location else none }}"
            found: &found
              - {when: "form.value | matches(here_words)", set: {doubts: {}}, say: {when: not memory.position, use: position_unknown}, next: ask_again}
              - {when: "form.value | matches(no_place_words)", set: {doubts: "{{ doubts | put(form.asking, {'declined': true}) }}"}, next: ask_again}
              - {when: "there and form.value == slots.to and form.value | matches('(?i)there|l[iìà]')", set: {to: "{{ there }}"}}
              - set:  # "I am at" is no further try at a place that was not found.
                  doubts: "{{ doubts | put(form.asking, doubts[form.asking] | drop('mine')) if doubts[form.asking].words and mentions(i_am_words) else doubts }}"
                do: &resolve
                  action: resolve_place
                  send:
                    choice: "{{ text if dashed else ordinal }}"
                    mine: "{{ form.asking in ['location', 'from'] or mentions(i_am_words) }}"
        handlers: &handlers
          - when: message.location or dashed or (ordinal and doubts[form.asking])
            do: *resolve
          - when: says('yes') and memory.position and form.asking != 'to' and not doubts[form.asking]
            do: confirm_position
          - when: says('no')
            set: {doubts: "{{ doubts | put(form.asking, {'declined': true}) }}"}
          - when: intent and not slots and intent == request  # The same request again gets the same question.
            set: {doubts: {}}
        set: {search: {need: bike, place: "{{ location }}", electric: "{{ electric }}"}}
        jump: search

  - intent: search_slot
    label: {en: Find a free dock, it: Trova un posto libero}
    digress_in: stays
    set: *request
    wait: false
    then:
      - name: dock_where
        intent: search_slot
        ask: {location: *location}
        handlers: *handlers
        set: {search: {need: dock, place: "{{ location }}"}}
        jump: search

  - intent: plan_trip
    label: {en: Plan a trip, it: Pianifica un percorso}
    digress_in: stays
    set: *request
    wait: false
    then:
      - name: trip_where
        intent: plan_trip
        ask:
          from:
            prompt: {use: ask_place}
            retry: {use: ask_place}
            default: "{{ memory.position if now.unix - memory.position.time < fresh_seconds and not doubts.from else none }}"
            found: [{when: dashed, set: {from: "{{ form.previous }}"}}, {cases: *found}]
          to:
            prompt: {use: ask_place}
            retry: {use: ask_place}
            default: "{{ there }}"
            found: [{when: dashed, set: {to: "{{ form.previous }}"}}, {cases: *found}]
        handlers: *handlers
        set: {search: {need: trip, place: "{{ from }}", to: "{{ to }}", electric: "{{ electric }}"}}
        jump: search

  - intent: another
    digress_in: stays
    cases:
      - when: search and answer.station
        set: {search: "{{ search | put('skip', search.skip | append(answer.station.id)) }}"}
        jump: search
      - {when: search, jump: search}
      - do: what_next

  - name: search
    when: false
    contexts: {searched: 3}
    do: run_search
    cases:
      - when: answer.status == 'found'
        set: {offered: "{{ answer.station if search.need == 'bike' else offered }}"}
        do: [station_found, small_print]
      - when: answer.status == 'trip'
        set: {offered: "{{ answer.station }}", circle: ["{{ search.place.point }}", "{{ search.to.point }}"]}
        do: [trip_found, small_print]
        cases: [{when: not search.skip, jump: suggest_along}]
      - {when: answer.status == 'walk', do: just_walk}
      - {when: answer.status == 'uncovered', do: not_covered}
      - {when: answer.status == 'down', do: feed_down}
      - do: nothing_found

  - intent: booking
    label: {en: Book a bike, it: Prenota una bici}
    digress_in: stays
    do: cannot_book
    cases:
      - {when: slots.location, set: *request, jump: bike_where}
      - {when: contexts.searched and offered, do: how_to_rent}
      - do: offer_search

  - intent: city_supported
    label: {en: Is a city covered?, it: Città servite}
    digress_in: stays
    do:
      action: check_city
      send:
        words: "{{ none if slots.location | matches(here_words) else slots.location }}"
        point: "{{ memory.position.point if mentions('my', 'this city', 'here', 'mia', 'qui') else none }}"
    cases:
      - {when: answer.status == 'covered', do: covered}
      - {when: answer.status == 'uncovered', do: not_covered}
      - {when: answer.status == 'unknown', do: [unknown_city, check_city, city_list]}
      - {when: answer.status == 'down', do: feed_down}
      - do: city_list

  - name: corrected_place  # "No, I meant Porta Nuova."
    intent: set_position
    when: >-
      contexts.searched and slots.location and not interrupting
      and mentions('no', 'sorry', 'oops', 'meant', 'mean', 'actually', 'scusa', 'scusi', 'intendevo', 'volevo dire', 'anzi')
    set: {doubts: {}}
    wait: false
    then:
      - name: corrected_where
        intent: set_position
        ask: {location: *location}
        handlers: *handlers
        set: {search: "{{ search | put('to' if search.to and not mentions(i_am_words, 'from', 'da', 'dal', 'dalla') else 'place', location) | drop('skip') }}"}
        jump: search

  - name: home_told  # "I live at Via Po 20."
    intent: set_position
    when: slots.location | has_pattern('[0-9]') and mentions('i live', 'abito', 'vivo') and not interrupting
    set: {doubts: {}, saving_here: false, place_name: "{{ 'home' if mentions('live') else 'casa' }}"}
    jump: save_where

  - intent: set_position
    label: {en: Set my position, it: Imposta la posizione}
    when: not text | has_pattern(trivia_words) or mentions('i', 'my', 'about', 'posizione')
    set: &tell_position {doubts: "{{ doubts | drop('from') | put('location', {'declined': true, 'mine': true}) }}"}
    wait: false
    then:
      - name: position_where
        intent: set_position
        ask: {location: *location}
        handlers: *handlers
        do: position_set

  - name: location_shared
    when: message.location
    do: [{action: resolve_place, send: {mine: true}}, position_set]
    cases: [{set: {location: null}}]  # Or the next form would take it for its answer.

  - intent: ask_position
    label: {en: Where am I?, it: Dove sono?}
    cases:
      - {when: memory.position, do: position_known}
      - {when: interrupting, do: position_unknown}
      - {set: *tell_position, do: position_unknown, jump: position_where}

  - intent: weather
    label: {en: Will it rain?, it: Pioverà?}
    digress_in: stays
    set: {doubts: {}}
    do: describe_bot
    wait: false
    then:
      - {name: no_forecasts, when: not setup.forecasts, do: no_forecasts}
      - name: weather_where
        intent: weather
        ask: {location: *location}
        handlers: *handlers
        do: [look_at_sky, forecast]

  - name: thumbs_up
    when: text | matches('👍.?')
    do: [{action: rate_answer, send: {rating: 1, turn: "{{ answer.turn if contexts.searched else none }}"}}, glad]

  - name: thumbs_down
    when: intent == 'complaint' or text | matches('👎.?')
    do: [{action: rate_answer, send: {rating: -1, turn: "{{ answer.turn if contexts.searched and not intent else none }}"}}, sorry]

  - {intent: greeting, do: greet}
  - {intent: info, label: {en: What can you do?, it: Cosa sai fare?}, do: [describe_bot, about]}
  - {intent: thank, do: thanked, cases: &chat [{when: mode == 'chatty' and not interrupting, jump: taste_question}]}
  - {intent: be_brief, do: now_brief}
  - {intent: be_chatty, do: now_chatty, cases: *chat}

  - intent: end_discussion
    cases:
      - when: >-
          mentions('bye', 'byee', 'goodbye', 'see you', 'see ya', 'later', 'night', 'nice day', 'take care', 'go now', 'ciao',
          'arrivederci', 'arrivederla', 'addio', 'a presto', 'a dopo', 'vediamo', 'prossima', 'giornata', 'serata', 'buonanotte')
        do: farewell
        forget: true
      - {when: not interrupting, do: acknowledged}

  # An unfamiliar name can get a familiar question rejected.
  - name: unfamiliar_town
    when: not intent and slots.location and message.ranking[0].intent == 'city_supported' and text | has_pattern('(?i)(sup+ort|cover|availab|work|serv|coper|funzion|disponib)')
    jump: city_supported
  - name: unfamiliar_trip
    when: not intent and slots.from and slots.to and message.ranking[0].intent == 'plan_trip' and text | has_pattern('(?i)^(from|da|dal|dalla) ')
    set: *request
    jump: trip_where
  - name: unfamiliar_position
    when: not intent and slots.location and message.ranking[0].intent == 'set_position' and mentions(i_am_words)
    set: *tell_position
    jump: position_where

  - {name: lost, when: false, do: lost_help}
  - {name: anything_else, fallback: true, do: not_understood, suggest: 2}
