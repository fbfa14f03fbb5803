# Suggestions of places, and getting to know a user's taste. The wording is model-written.
variables:  # The actions set these.
  suggestion:
  taste_question:
  taste_found:
  taste_upload:

dialog:
  # A trip's answer ends here. It adds a suggestion, a question or nothing.
  - name: suggest_along
    when: false
    set: {taste_step: null}
    do: {action: suggest_on_trip, optional: true}
    cases:
      - {when: taste_step == "suggest", contexts: {suggested: 1}, say: {use: suggestion}}
      - {when: taste_step == "ask", jump: taste_question}

  - intent: suggest_place
    label: {en: Suggest a place, it: Suggerisci un posto}
    digress_in: stays
    do: {action: suggest_on_request, send: {again: "{{ taste_again }}"}}
    cases:
      - {when: taste_step == "suggest", set: {taste_again: null}, contexts: {suggested: 1}, say: {use: suggestion}}
      - {when: taste_step == "where", jump: suggest_where}
      - set: {taste_again: null}
        say:
          en: I know of nothing {{ 'more ' if suggestion }}of that kind around there.
          it: Non conosco {{ 'altro' if suggestion else 'niente' }} del genere da quelle parti.

  - name: suggest_where
    when: false
    set: {taste_again: null}
    say:
      - en: {text: Around where? Name a place or share your location., location: true}
        it:
          text: "In che zona? {{ 'Mi dica un luogo o condivida' if formal else 'Dimmi un luogo o condividi' }} la posizione."
          location: true
    then:
      - name: suggest_there
        when: message.location or not intent or intent in ["set_position", "suggest_place"]
        set: {taste_again: there}
        jump: suggest_place

  - name: another_place
    intent: another
    when: contexts.suggested and suggestion.asked
    set: {taste_again: else}
    jump: suggest_place

  # An opinion is of the latest suggestion if that is fresh or the words point to it, and else of the last answer.
  - name: like_place
    when: >-
      intent == "like_place" or contexts.suggested and (suggestion.asked and text | matches("👍.?") or text | lower |
      matches("(oh|very|so|che|molto|\\W)*(lovely|beautiful|interesting|cool|bell(issim)?[oa]|carin[oa]|interessante)\\W*"))
    cases:
      - {when: not suggestion, say: {use: nothing_suggested}}
      - when: &of_the_place >-
          contexts.suggested or text in ["I like it", "Not for me", "Mi piace", "Non fa per me"]
          or text | lower | has_pattern("place|spot|there|suggest|recommend|tip|post[oi]|consigl|sugger|ci sono stat")
        contexts: {suggested: 1}
        do: {action: rate_suggestion, send: {liked: true}}
        say:
          en: Noted. I will look for more places like {{ suggestion.name }}.
          it: Segnato. Cercherò altri posti come {{ suggestion.name }}.
        cases: [{when: mode == "chatty", jump: taste_question}]
      - jump: thumbs_up

  - name: dislike_place
    when: >-
      intent == "dislike_place" or contexts.suggested and (suggestion.asked and text | matches("👎.?") or text | lower |
      matches("(oh|too|so|che|troppo|\\W)*(meh|boring|yuck|ugly|noios[oa]|noia|brutt[oa]|bleah|mah)\\W*"))
    cases:
      - {when: not suggestion, say: {use: nothing_suggested}}
      - when: *of_the_place
        contexts: {suggested: 1}
        do: {action: rate_suggestion, send: {liked: false}}
        cases:
          - when: suggestion.asked
            say: {en: "Noted: not {{ suggestion.name }}.", it: "Segnato: niente {{ suggestion.name }}."}
            buttons: {label: {en: Something else, it: Qualcos'altro}, intent: another}
          - set: {mode_until: "{{ mode_until if mode == 'direct' else now.unix + 3600 }}", mode: direct}
            say:
              en: "Noted: not {{ suggestion.name }}. I will keep to the bikes for a while."
              it: "Segnato: niente {{ suggestion.name }}. Per un po' parlerò solo di bici."
            buttons: {label: {en: No more suggestions, it: Basta suggerimenti}, intent: suggestions_off}
      - jump: thumbs_down

  # The first click on a suggestion's link fires this. It says nothing.
  - name: suggestion_opened  # check: ok
    when: false
    do: note_click

  - intent: suggestions_off
    do: {action: switch_suggestions, send: {"off": true}}
    say:
      en: No more suggestions or questions about taste, unless you ask. "Suggestions on" brings them back.
      it: Niente più suggerimenti né domande sui gusti, se non su richiesta. Per riaverli basta scrivere "attiva i suggerimenti".

  - intent: suggestions_on
    set: {mode: "{{ 'normal' if mode == 'direct' else mode }}"}
    do: {action: switch_suggestions, send: {"off": false}}
    say:
      en: Suggestions are on. Now and then I will point out a place along a trip.
      it: Suggerimenti attivi. Ogni tanto segnalerò un posto lungo il percorso.

  # Bootstrap questions. A message that is more than an answer goes on to the other nodes.
  - name: taste_question
    when: false
    do: {action: next_question, optional: true}
    cases:
      - when: taste_question == "purpose"
        say:
          en: "A question to skip if you like: what do you mostly ride for?"
          it: "Una domanda facoltativa: per cosa {{ 'usa' if formal else 'usi' }} di più la bici?"
        buttons: [{label: {en: Work, it: Lavoro}}, {label: {en: Study, it: Studio}},
                  {label: {en: Errands, it: Commissioni}}, {label: {en: Fun, it: Svago}}]
      - when: taste_question == "company"
        say:
          en: "A question to skip if you like: who do you usually go out with?"
          it: "Una domanda facoltativa: con chi {{ 'esce' if formal else 'esci' }} di solito?"
        buttons: [{label: {en: Nobody, it: Nessuno}}, {label: {en: Friends, it: Amici}},
                  {label: {en: Family, it: Famiglia}}]
      - when: taste_question == "home"
        say:
          en: "A question to skip if you like: do you live in town, or are you visiting?"
          it: "Una domanda facoltativa: {{ 'vive in città o è' if formal else 'vivi in città o sei' }} in visita?"
        buttons: [{label: {en: I live here, it: Vivo qui}}, {label: {en: Visiting, it: In visita}}]
    then:
      - name: taste_answer
        when: taste_question
        do: note_answer
        wait: false
        then:
          - name: taste_answered
            when: taste_step == "answered"
            say:
              - {en: "Thanks, that helps me choose places.", it: "Grazie, mi aiuta a scegliere i posti."}
              - when: taste_question == "home"
                languages:
                  en: That was my last question. There is also a short quiz, and I can take a list of your interests.
                  it: Era l'ultima domanda. C'è anche un breve test, e posso leggere una lista di interessi.
                buttons: [{label: {en: Take the quiz, it: Fai il test}, intent: take_quiz},
                          {label: {en: My interests, it: I miei interessi}, intent: share_interests}]
          - {name: taste_skipped, when: taste_step == "skipped", say: {en: No problem., it: Nessun problema.}}

  # The questionnaire. Each answer is remembered at once, so any other request leaves it and "quiz" goes on.
  - intent: take_quiz
    digress_in: stays
    set: {agreed: null}
    cases:
      - {when: 'mentions("delete", "erase", "cancella", "elimina")', jump: quiz_deleted}
      - {when: 'mentions("redo", "retake", "restart", "rifai", "rifare", "ricomincia")', do: note_agreement, jump: quiz_item}
      - {when: memory.taste.quiz | length == 10, jump: quiz_result}
      - {when: memory.taste.quiz, jump: quiz_item}
      - jump: quiz_consent

  - name: quiz_consent
    when: false
    say:
      en: >-
        Ten statements about you give a rough Big Five profile, which I use only to choose places.
        You can stop at any time, and "forget me" erases it. Shall we start?
      it: >-
        Dieci frasi danno un profilo Big Five approssimativo, che uso solo per scegliere i posti.
        Si può smettere in ogni momento, e "dimenticami" lo cancella. Cominciamo?
    buttons: [{label: {en: Start, it: Inizia}, value: start}, {label: {en: Not now, it: Non ora}, value: later}]
    then:
      - {name: quiz_started, when: 'message.button == "start" or says("yes")', jump: quiz_item}
      - {name: quiz_declined, when: 'message.button == "later" or says("no")', say: {en: No problem., it: Nessun problema.}}

  - name: quiz_item
    when: false
    say: {use: quiz_statement}
    buttons:
      - {label: "No", set: {agreed: 1}}
      - {label: {en: Not much, it: Poco}, set: {agreed: 2}}
      - {label: {en: In part, it: In parte}, set: {agreed: 3}}
      - {label: {en: Mostly, it: Abbastanza}, set: {agreed: 4}}
      - {label: {en: "Yes", it: Sì}, set: {agreed: 5}}
      - {label: {en: Stop, it: Basta}}
    then:
      - name: quiz_answer
        when: agreed or text | trim | matches("[1-5]") or says("yes") or says("no")
        do: {action: note_agreement, send: {agreed: "{{ agreed or text | trim | int or (5 if says('yes') else 1) }}"}}
        cases:
          - {when: memory.taste.quiz | length == 10, set: {agreed: null}, jump: quiz_result}
          - {set: {agreed: null}, jump: quiz_item}
      - name: quiz_left
        when: text | length < 25 and mentions("stop", "cancel", "quit", "exit", "later", "enough", "basta", "annulla", "esci", "più tardi")
        say: {en: Say "continue the quiz" to go on from here., it: Per riprendere da qui basta scrivere "continua il test".}
      - name: quiz_unclear
        when: not intent
        say: {en: "A number from 1 (no) to 5 (yes) will do.", it: "Basta un numero da 1 (no) a 5 (sì)."}
        jump: quiz_item

  - name: quiz_result
    when: false
    say:
      - {use: quiz_scores}
      - {en: "It is a sketch, not a psychological test.", it: "È uno schizzo, non una valutazione psicologica."}
    buttons: {label: {en: Delete my answers, it: Cancella le risposte}, value: delete}
    then:
      - name: quiz_deleted
        when: message.button == "delete"
        do: note_agreement
        say: {use: taste_dropped}

  # Interests: said in a sentence, pasted in one message or several, or sent as a file.
  - intent: share_interests
    digress_in: stays
    set: {taste_heading: 1}
    cases:
      - {when: 'mentions("delete", "clear", "forget", "erase", "cancella", "cancelli", "dimentica", "elimina")', jump: interests_cleared}
      - do: note_interests
        cases:
          - {when: taste_found, say: {use: interests_known}}
          - jump: interests_wanted

  - name: interests_wanted
    when: false
    do: offer_upload
    say:
      en: >-
        What do you like, and what not? Write it, or paste a list such as "museums, coffee, no bars".
        {% if taste_upload %}You can also send a file.{% endif %}
      it: >-
        Che cosa {{ 'Le' if formal else 'ti' }} piace, e che cosa no? Va bene una frase o una lista incollata, come "musei, caffè, niente bar".
        {% if taste_upload %}Si può anche inviare un file.{% endif %}
    buttons: {label: {en: Send a file, it: Invia un file}, url: "{{ taste_upload }}"}
    then:
      - name: interests_done
        when: says("no") or text | lower | matches("(nothing|niente|cancel|annulla|done|finished|that.s all|fatto|finito|fine|basta|è tutto)\\W*")
        say: {use: interests_known}
      - name: interests_line
        do: note_interests
        wait: false
        then:
          - name: interests_taken
            when: taste_step != "request"
            cases:
              - {when: taste_found, say: {use: interests_known}}
              - when: text | has_pattern(":\\W*$|^\\W*$")
                say: {en: Go on., it: Avanti.}
              - say:
                  en: That names no kind of place that I know. Go on, or say "done".
                  it: Qui non trovo tipi di posto che conosco. Si può continuare, o scrivere "fatto".
            jump: interests_done
            at: input

  - name: list_pasted  # Without being asked for.
    when: not intent and text | has_pattern("\\n.*\\n")
    set: {taste_heading: 1}
    do: note_interests
    wait: false
    then:
      - {name: list_taken, when: taste_found, say: {use: interests_known}}

  # The upload page fires this.
  - name: interests_uploaded  # check: ok
    when: false
    do: note_interests
    cases:
      - {when: taste_found, say: {use: interests_known}}
      - say:
          en: The file names no kind of place that I know, such as museums, parks or coffee.
          it: Nel file non trovo tipi di posto che conosco, come musei, parchi o caffè.

  - name: interests_cleared
    when: false
    do: clear_interests
    say: {use: taste_dropped}

responses:
  suggestion:
    - languages:
        en: >-
          {{ 'How about' if suggestion.asked else 'Worth a stop:' }} **{{ suggestion.name }}** ({{
          {'worship': 'place of worship', 'cafe': 'café', 'fast_food': 'fast food', 'ice_cream': 'ice cream'}[suggestion.category] or suggestion.category }}),
          {{ suggestion.metres }} m {{ {'here': 'from ' ~ suggestion.around if suggestion.around else 'away', 'start': 'from the start', 'end': 'from your destination'}[suggestion.near] }}{{ '?' if suggestion.asked else '.' }}
          {%- if mode != 'direct' %}{{ {'favourite': ' You like places of this kind.',
          'explored': ' Something different, for a change.',
          'model': ' Chosen from what riders like you enjoy.',
          'neighbours': ' Chosen from what riders on your routes enjoy.'}[suggestion.reason] }}{% endif %}
          {{ '(Sample data)' if suggestion.source == 'sample' else '(© OpenStreetMap contributors)' }}
        it: >-
          {{ ('Che ne dice di' if formal else 'Che ne dici di') if suggestion.asked else 'Vale una sosta:' }} **{{ suggestion.name }}** ({{
          {'museum': 'museo', 'gallery': "galleria d'arte", 'theatre': 'teatro', 'library': 'biblioteca',
          'worship': 'luogo di culto', 'market': 'mercato', 'park': 'parco',
          'viewpoint': 'punto panoramico', 'cafe': 'caffè', 'restaurant': 'ristorante',
          'fast_food': 'fast food', 'ice_cream': 'gelateria', 'bakery': 'pasticceria',
          'bookshop': 'libreria', 'shopping': 'negozi', 'nightlife': 'locale notturno',
          'landmark': 'monumento'}[suggestion.category] or suggestion.category }}),
          a {{ suggestion.metres }} m{{ {'here': ' da ' ~ suggestion.around if suggestion.around else '', 'start': ' dalla partenza', 'end': " dall'arrivo"}[suggestion.near] }}{{ '?' if suggestion.asked else '.' }}
          {%- if mode != 'direct' %}{{ {'favourite': ' È il genere di posto che ' ~ ('Le' if formal else 'ti') ~ ' piace.',
          'explored': ' Qualcosa di diverso, per cambiare.',
          'model': ' Scelto in base ai gusti di chi ha un profilo simile.',
          'neighbours': ' Scelto in base ai gusti di chi fa percorsi simili.'}[suggestion.reason] }}{% endif %}
          {{ '(Dati di esempio)' if suggestion.source == 'sample' else '(© contributori di OpenStreetMap)' }}
      buttons:
        - {label: {en: I like it, it: Mi piace}, intent: like_place}
        - {label: {en: Not for me, it: Non fa per me}, intent: dislike_place}
        - {label: {en: See the place, it: Vedi il posto}, url: "{{ suggestion.link }}"}

  taste_dropped:
    en: Done, I no longer use them. "Forget me" erases them from my log too.
    it: Fatto, non ne tengo più conto. "Dimenticami" cancella tutto anche dal registro.

  nothing_suggested:
    - languages: {en: I have not suggested a place yet., it: Non ho ancora suggerito nessun posto.}
      buttons: {label: {en: Suggest a place, it: Suggerisci un posto}, intent: suggest_place}

  # One statement for each trait, then one against each: openness, conscientiousness, extraversion,
  # agreeableness, neuroticism.
  quiz_statement:
    en: >-
      {{ memory.taste.quiz | length + 1 }}/10. Is this true of you? "{{ [
      'I go down a street just because I have never seen it.',
      'I work out my day before I leave home.',
      'A table full of new people gives me energy.',
      'I gladly change my plans to do someone a favour.',
      'A small delay can upset me for hours.',
      'I would rather order the usual than try a new dish.',
      'I often leave things to the last minute.',
      'My best evenings are quiet ones on my own.',
      'When we disagree, I have to have the last word.',
      'I keep calm when a day goes wrong.'][memory.taste.quiz | length] }}"
    it: >-
      {{ memory.taste.quiz | length + 1 }}/10. {{ 'Si riconosce' if formal else 'Ti riconosci' }}? "{{ [
      'Prendo una strada solo perché non la conosco.',
      'Organizzo la giornata prima di uscire di casa.',
      'Una tavolata di gente nuova mi dà energia.',
      'Cambio volentieri programma per fare un favore.',
      'Un piccolo ritardo mi agita per ore.',
      'Preferisco ordinare il solito che provare un piatto nuovo.',
      'Spesso rimando le cose fino alla fine.',
      'Le mie serate migliori sono quelle tranquille, per conto mio.',
      'In una discussione devo spuntarla io.',
      'Mantengo la calma quando la giornata va storta.'][memory.taste.quiz | length] }}"

  quiz_scores:
    en: >-
      From 1 to 5:{% for n in [0, 1, 2, 3, 4] %}
      {{ ['openness', 'conscientiousness', 'extraversion', 'agreeableness', 'neuroticism'][n] }}
      {{ '%.1f' | format(3 + (memory.taste.quiz[n] - memory.taste.quiz[n + 5]) / 2) }}{{ '.' if n == 4 else ',' }}{% endfor %}
    it: >-
      Da 1 a 5:{% for n in [0, 1, 2, 3, 4] %}
      {{ ['apertura', 'coscienziosità', 'estroversione', 'amicalità', 'nevroticismo'][n] }}
      {{ '%.1f' | format(3 + (memory.taste.quiz[n] - memory.taste.quiz[n + 5]) / 2) | replace('.', ',') }}{{ '.' if n == 4 else ';' }}{% endfor %}

  interests_known:
    en: >-
      Your interests:{% for kind in memory.taste.interests or [] %} {{ 'no ' if memory.taste.interests[kind] < 0 }}{{
      {'museum': 'museums', 'gallery': 'art galleries', 'theatre': 'theatres and concerts',
      'cinema': 'cinemas', 'library': 'libraries', 'worship': 'places of worship', 'market': 'markets',
      'park': 'parks', 'viewpoint': 'viewpoints', 'cafe': 'cafés', 'restaurant': 'restaurants',
      'fast_food': 'fast food', 'ice_cream': 'ice cream', 'bar': 'bars', 'bakery': 'bakeries',
      'bookshop': 'bookshops', 'landmark': 'landmarks'}[kind] or kind
      }}{{ '.' if loop.last else ',' }}{% else %} none so far.{% endfor %}
    it: >-
      Interessi:{% for kind in memory.taste.interests or [] %} {{ 'niente ' if memory.taste.interests[kind] < 0 }}{{
      {'museum': 'musei', 'gallery': "gallerie d'arte", 'theatre': 'teatri e concerti',
      'library': 'biblioteche', 'worship': 'luoghi di culto', 'market': 'mercati', 'park': 'parchi',
      'viewpoint': 'panorami', 'cafe': 'caffè', 'restaurant': 'ristoranti', 'fast_food': 'fast food',
      'ice_cream': 'gelaterie', 'bakery': 'pasticcerie', 'bookshop': 'librerie', 'shopping': 'negozi',
      'nightlife': 'locali notturni', 'landmark': 'monumenti'}[kind] or kind
      }}{{ '.' if loop.last else ',' }}{% else %} per ora nessuno.{% endfor %}

  about_me_taste:
    - {when: memory.taste.interests, use: interests_known}
    - when: memory.taste.answers.purpose or memory.taste.answers.company or memory.taste.answers.home
      languages:
        en: >-
          You told me that you {{ [
          {'work': 'ride to work', 'study': 'ride to study', 'errands': 'ride for errands', 'leisure': 'ride for fun'}[memory.taste.answers.purpose],
          {'alone': 'go out alone', 'friends': 'go out with friends', 'family': 'go out with family'}[memory.taste.answers.company],
          {'local': 'live in town', 'visitor': 'are visiting'}[memory.taste.answers.home]] | without(none) | without(none) | join(', ') }}.
        it: >-
          Risposte alle mie domande: {{ [
          {'work': 'in bici per lavoro', 'study': 'in bici per studio', 'errands': 'in bici per commissioni', 'leisure': 'in bici per svago'}[memory.taste.answers.purpose],
          {'alone': 'uscite senza compagnia', 'friends': 'uscite con amici', 'family': 'uscite in famiglia'}[memory.taste.answers.company],
          {'local': 'residente', 'visitor': 'in visita'}[memory.taste.answers.home]] | without(none) | without(none) | join(', ') }}.
    - {when: memory.taste.quiz | length == 10, use: quiz_scores}
    - when: 0 < memory.taste.quiz | length < 10
      languages:
        en: "Quiz answers so far: {{ memory.taste.quiz | length }} of 10."
        it: "Risposte al test finora: {{ memory.taste.quiz | length }} su 10."
    - when: memory.taste.times or memory.taste.suggested
      languages:
        en: >-
          To choose places, I keep the rough areas and times of your trips, the places that I suggested
          ({{ memory.taste.shown | length }}), and your opinions of them ({{ memory.taste.ratings | length }}).
        it: >-
          Per scegliere i posti conservo zone e orari approssimativi dei percorsi, i posti suggeriti
          ({{ memory.taste.shown | length }}) e i giudizi ricevuti ({{ memory.taste.ratings | length }}).
    - {when: memory.taste.off, languages: {en: Suggestions are off., it: I suggerimenti sono disattivati.}}

# What users say about suggestions. The sentences are model-written.
intents:
  suggest_place:
    en: |
      suggest something to see
      any suggestions?
      recommend me a nice place
      what is worth a visit around here
      is there anything interesting along the way
      anything to see near [Porta Nuova](location)
      what should I visit around [the cathedral](location)
      suggest a cafe
      recommend a good restaurant near [Piazza Vittorio](location)
      I'd like to stop for a coffee somewhere
      where could I get an ice cream on the way
      any museums worth seeing nearby?
      I'm hungry, any tips on where to eat
      give me an idea for a stop
      surprise me with a nice spot
      suggest something else
      another suggestion please
      do you know a good bar for a drink
      what sights would you recommend
      recommend a park to relax in
      things to do in the neighbourhood
      got a tip for lunch?
      is there a pretty park or garden to visit
      any nice parks in the area
    it: |
      consigliami qualcosa da vedere
      hai qualche suggerimento?
      suggeriscimi un bel posto
      cosa vale la pena visitare qui intorno
      c'è qualcosa di interessante lungo la strada
      cosa c'è da vedere vicino a [Porta Nuova](location)
      che cosa visito dalle parti di [piazza Statuto](location)
      consigliami un caffè
      mi consiglia un buon ristorante vicino al [Duomo](location)
      vorrei fermarmi a prendere un caffè
      dove mi prendo un gelato strada facendo
      ci sono musei da visitare in zona?
      ho fame, dove mi consigli di mangiare
      dammi un'idea per una sosta
      sorprendimi con un posticino
      suggerisci qualcos'altro
      un altro consiglio per favore
      conosci un buon bar per l'aperitivo
      quali monumenti mi consigli
      consigliami un parco per rilassarmi
      cose da fare nel quartiere
      un consiglio per pranzo?
  like_place:
    en: |
      I like it
      I like that place
      I love that one
      good suggestion
      nice tip
      that looks interesting
      sounds like my kind of place
      great recommendation
      I'll stop by there
      I went there and loved it
      I liked the place you suggested
      that's right up my street
      I will check it out
      more suggestions like this one
      what a lovely spot
    it: |
      mi piace
      quel posto mi piace
      lo adoro
      bel suggerimento
      ottimo consiglio
      sembra interessante
      è proprio il mio genere
      bella dritta
      ci farò un salto
      ci sono stata e mi è piaciuto molto
      il posto che mi hai consigliato era bellissimo
      fa proprio per me
      andrò a vederlo
      altri consigli come questo
      che bel posticino
  dislike_place:
    en: |
      not for me
      I don't like it
      I do not like that place
      bad suggestion
      that looks boring
      not my kind of place
      not my thing
      not really my style
      that isn't my sort of scene
      I'm not interested in that
      I went there and hated it
      I didn't like the place you suggested
      that doesn't appeal to me
      poor recommendation
      I would never go there
      not my cup of tea
      I can't stand that place
    it: |
      non fa per me
      non mi piace
      quel posto non mi piace
      pessimo consiglio
      sembra noioso
      non è il mio genere
      non mi ispira
      non mi interessa
      ci sono stato e non mi è piaciuto
      il posto che mi hai consigliato era brutto
      non mi attira per niente
      brutto suggerimento
      non ci andrei mai
      non è di mio gusto
      quel posto non lo sopporto
  suggestions_off:
    en: |
      no more suggestions
      stop suggesting places
      suggestions off
      turn off the recommendations
      I don't want any suggestions
      never recommend anything again
      disable suggestions
      stop with the tips
      enough with the recommendations
      do not suggest places to me
      switch suggestions off
      quit recommending things
      no suggestions please
      stop asking about my tastes
      I don't need sightseeing tips
    it: |
      basta suggerimenti
      smetti di consigliarmi posti
      disattiva i suggerimenti
      spegni i consigli
      non voglio suggerimenti
      non consigliarmi più niente
      niente più consigli
      basta con i consigli
      togli i suggerimenti
      non mi suggerisca altri posti
      stop ai suggerimenti
      disabilita i consigli sui posti
      niente suggerimenti per favore
      smettila di chiedermi i miei gusti
      non mi servono consigli turistici
  suggestions_on:
    en: |
      suggestions on
      turn suggestions back on
      enable recommendations
      start suggesting places again
      I want suggestions again
      switch the tips on
      you can recommend places again
      resume the suggestions
      bring back the recommendations
      activate suggestions
      turn on suggestions
      from now on suggest places on my trips
      reactivate the tips
      allow recommendations
      I miss your suggestions
    it: |
      attiva i suggerimenti
      riattiva i suggerimenti
      riaccendi i consigli
      ricomincia a consigliarmi posti
      voglio di nuovo i suggerimenti
      abilita i consigli
      puoi tornare a consigliarmi posti
      riprendi con i suggerimenti
      rimetti i consigli
      accendi i suggerimenti
      rivoglio i tuoi consigli
      d'ora in poi suggeriscimi posti nei miei giri
      riattivi i consigli per favore
      consenti i suggerimenti
      mi mancano i tuoi suggerimenti
  take_quiz:
    en: |
      quiz
      personality quiz
      take the quiz
      start the personality test
      I want to do the questionnaire
      continue the quiz
      resume the questionnaire
      let's go on with the test
      big five test
      redo the quiz
      delete my quiz answers
      give me the survey
      can I take the personality questionnaire
      back to the quiz
      test my personality
      show my quiz results
    it: |
      test della personalità
      facciamo il test
      inizia il test di personalità
      voglio fare il questionario
      continua il test
      riprendi il questionario
      andiamo avanti con il test
      test dei big five
      rifai il test
      cancella le risposte del test
      questionario
      fammi il sondaggio
      posso compilare il questionario sulla personalità
      torniamo al questionario
      valuta la mia personalità
      mostrami il risultato del test
  share_interests:
    en: |
      my interests
      let me tell you my interests
      I have a file with my interests
      import my likes
      upload my list of hobbies
      change my tastes
      delete my interests
      I like museums and parks
      I love coffee, books and art
      I'm into live music and beer
      my hobbies are cinema and swimming
      I don't like bars
      I hate shopping but I enjoy markets
      I am interested in history and architecture
      I'm not a fan of churches or fast food
      I prefer theatres to nightclubs
      interests: food, nature, photography
    it: |
      i miei interessi
      ti dico i miei interessi
      ho un file con i miei interessi
      importa le cose che mi piacciono
      carico la lista dei miei hobby
      cambia i miei gusti
      cancella i miei interessi
      mi piacciono i musei e i parchi
      adoro il caffè, i libri e l'arte
      sono appassionata di musica e birra
      i miei hobby sono il cinema e il nuoto
      non mi piacciono i bar
      odio lo shopping ma amo i mercati
      mi interessano la storia e l'architettura
      non amo le chiese né i fast food
      preferisco il teatro alla discoteca
      interessi: cibo, natura, fotografia
