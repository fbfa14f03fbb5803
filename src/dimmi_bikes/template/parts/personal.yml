# Saved places, settings, forgetting, alerts and habits. The sentences and the wording are model-written.
intents:
  save_place:
    en: |
      save this place as [home](place_name)
      save [Via Garibaldi 12](location) as [home](place_name)
      save [Corso Francia 40](location) as my [office](place_name)
      remember [Piazza Bodoni](location) as [work](place_name)
      remember this spot as [gym](place_name)
      remember that my [home](place_name) is at [Via Po 20](location)
      my [home](place_name) is at [14 Baker Street](location)
      my [home](place_name) address is [Via Nizza 101](location)
      my [office](place_name) is in [Piazza Statuto](location), remember that
      my [workplace](place_name) is [the Politecnico](location)
      set [home](place_name) to [Via Cibrario 7](location)
      set my [work](place_name) address
      change my [home](place_name) address to [Storgata 3](location)
      call this place [grandma's](place_name)
      name this spot [school](place_name)
      store [Porta Nuova](location) under the name [station](place_name)
      add [Parco Dora](location) to my saved places as [skate park](place_name)
      this is my [home](place_name)
      [work](place_name) is at [Lingotto](location), save it
      bookmark [Rue Oberkampf 9](location) as [studio](place_name)
      my [house](place_name) is in [Corso Vittorio 8](location)
      my [home](place_name) is near [the cathedral](location)
      my [office](place_name) is at [5 King Street](location)
      my [gym](place_name) is on [Via Bologna](location)
      [home](place_name) is [Via Roma 3](location)
      save here as [work](place_name)
      save [Hämeentie 31](location) as [work](place_name)
      save [Kastanienallee 7](location) as [work](place_name)
      save [rue de Turenne](location) as [gym](place_name)
      save [Grünerløkka](location) as [school](place_name)
      save a place
      I want to save an address
      save my [home](place_name)
    it: |
      salva questo posto come [casa](place_name)
      salva [via Garibaldi 12](location) come [casa](place_name)
      salva [corso Francia 40](location) come [ufficio](place_name)
      memorizza [piazza Bodoni](location) come [lavoro](place_name)
      ricorda questo luogo come [palestra](place_name)
      ricordati che [casa](place_name) mia è in [via Po 20](location)
      [casa](place_name) mia è in [via Nizza 101](location)
      il mio indirizzo di [casa](place_name) è [via Cibrario 7](location)
      il mio [ufficio](place_name) è in [piazza Statuto](location), ricordalo
      imposta [casa](place_name) su [via Vanchiglia 3](location)
      imposta l'indirizzo del [lavoro](place_name)
      cambia l'indirizzo di [casa](place_name) in [corso Regina 55](location)
      chiama questo posto [nonna](place_name)
      aggiungi [parco Dora](location) ai luoghi salvati come [allenamento](place_name)
      questa è [casa](place_name) mia
      salvi [Lingotto](location) con il nome [scuola](place_name)
      la mia [casa](place_name) è a [San Salvario](location)
      la mia [palestra](place_name) è in [via Bologna](location)
      il mio [lavoro](place_name) è al [Politecnico](location)
      salva qui come [ufficio](place_name)
      salva un luogo
      voglio memorizzare un indirizzo
  forget_place:
    en: |
      forget my [home](place_name) address
      forget [work](place_name)
      forget the place called [gym](place_name)
      delete [home](place_name) from my saved places
      delete my [office](place_name) address
      remove [school](place_name) from my places
      remove the saved place [grandma's](place_name)
      erase the address of [work](place_name)
      unsave [studio](place_name)
      delete a saved place
    it: |
      dimentica l'indirizzo di [casa](place_name)
      dimentica [lavoro](place_name)
      dimentica il luogo [palestra](place_name)
      cancella [casa](place_name) dai luoghi salvati
      elimina l'indirizzo dell'[ufficio](place_name)
      togli [scuola](place_name) dai miei luoghi
      rimuovi il luogo salvato [nonna](place_name)
      elimina un luogo salvato
  about_me:
    en: |
      what do you know about me
      what have you stored about me?
      what do you remember about me
      what data do you have on me
      which personal data do you keep
      show me my data
      show my profile
      show my settings
      list my saved places
      what are my saved addresses?
      what have you learnt about me
      which daily messages do I get
    it: |
      cosa sai di me
      che cosa sa di me?
      cosa ti ricordi di me
      quali dati hai su di me
      che dati personali conservi
      mostrami i miei dati
      mostra il mio profilo
      le mie impostazioni
      elenca i miei luoghi salvati
      quali indirizzi ho salvato?
      cosa hai imparato su di me
  forget_me:
    en: |
      forget me
      please forget about me
      forget everything you know about me
      delete my data
      delete all my personal data
      erase everything about me
      wipe my history
      delete my account
      remove my profile
      I want my data erased
      clear all that you have stored on me
    it: |
      dimenticami
      dimenticati di me
      mi dimentichi
      dimentica tutto quello che sai di me
      cancella i miei dati
      elimina tutti i miei dati personali
      cancella tutto su di me
      cancella la mia cronologia
      elimina il mio account
      rimuovi il mio profilo
  alerts_off:
    en: |
      stop the alerts
      turn off notifications
      no more alerts
      disable warnings
      don't send me notifications
      do not message me unless I ask
      stop messaging me
      mute your alerts
      unsubscribe
      stop the daily message
      cancel my morning reminder
      no more reminders
    it: |
      basta avvisi
      disattiva le notifiche
      disattiva gli avvisi
      non mandarmi notifiche
      non scrivermi se non te lo chiedo
      smetti di mandarmi messaggi
      niente più avvisi
      ferma il messaggio quotidiano
      annulla il promemoria del mattino
      basta promemoria
  alerts_on:
    en: |
      turn alerts on
      turn the notifications back on
      enable alerts
      enable warnings again
      I want alerts again
      you may send me notifications
      warn me when the station runs empty
      resume the alerts
      unmute your alerts
    it: |
      attiva gli avvisi
      riattiva le notifiche
      abilita gli avvisi
      voglio di nuovo gli avvisi
      puoi mandarmi notifiche
      avvisami se la stazione si svuota
      riprendi a mandarmi avvisi
  prefer_bike:
    en: |
      I always prefer e-bikes
      I prefer electric bikes
      from now on only electric bikes
      make e-bikes my default
      remember that I prefer e-bikes
      I prefer normal bikes
      from now on any kind of bike will do
      I no longer prefer e-bikes
      make regular bikes my default
    it: |
      preferisco sempre le bici elettriche
      preferisco le e-bike
      d'ora in poi solo bici elettriche
      imposta le e-bike come predefinite
      ricorda che preferisco le elettriche
      preferisco le bici normali
      d'ora in poi va bene qualsiasi tipo di bici
      non preferisco più le elettriche

dialog:
  - intent: save_place
    label: {en: Save a place, it: Salva un luogo}
    digress_in: stays
    set:
      doubts: {}
      location:
      saving_here: "{{ mentions('this', 'here', 'questo', 'questa', 'qui', 'qua') }}"
    wait: false
    then:
      - name: save_where
        intent: save_place
        ask:
          place_name:
            prompt: {en: What shall I call the place?, it: Con che nome salvo il luogo?}
            default: "{{ text | substitute('(?i)^.* (as|come) (my )?|[.!]+$', '') if text | has_pattern('(?i)^(sa[lv]|remember|memorizza).* (as|come) ') else none }}"
            buttons: [{label: {en: Home, it: Casa}}, {label: {en: Work, it: Lavoro}}]
          location:
            prompt: {use: ask_address}
            retry: {use: ask_address}
            default: "{{ memory.position if saving_here and not doubts.location and now.unix - memory.position.time < fresh_seconds else none }}"
            found:
              - {when: "form.value | matches(here_words)", set: {doubts: {}, saving_here: true}, next: ask_again}
              - do: &resolve {action: resolve_place, send: {choice: "{{ ordinal }}", mine: false}}
        handlers:
          - when: form.asking == 'location' and (message.location or (ordinal and doubts.location))
            do: *resolve
        do: save_place
        cases:
          - when: saving.status == 'saved'
            say:
              en: "Saved: **{{ saving.called }}** is {{ saving.name if saving.name != saving.called else 'this spot' }}.{{ ' I do not know that house number, so I saved the street.' if location.rough }}"
              it: "Salvato: **{{ saving.called }}** è {{ saving.name if saving.name != saving.called else 'questo punto' }}.{{ ' Non conosco quel civico: ho salvato la via.' if location.rough }}"
          - when: saving.status == 'full'
            say:
              en: I can keep {{ saving.most }} places. Ask me to forget one first.
              it: Posso tenere {{ saving.most }} luoghi. Prima bisogna eliminarne uno.
          - say:
              en: I cannot use that name. Try a short one, such as “home” or “gym”.
              it: Non posso usare questo nome. Ne serve uno breve, come “casa” o “palestra”.

  - intent: forget_place
    do: forget_place
    cases:
      - when: saving
        say: {en: "I have forgotten **{{ saving.called }}**.", it: "Ho dimenticato **{{ saving.called }}**."}
      - when: memory.places
        say:
          en: Say “forget” and one of these names.
          it: "{{ 'Scriva' if formal else 'Scrivi' }} “dimentica” e uno di questi nomi."
        do: known_places
      - say: {en: I have no saved places., it: Non ho luoghi salvati.}

  - intent: prefer_bike
    set:
      electric: >-
        {{ mentions(electric_words) and not mentions(plain_words, 'no longer', 'not', "don't", 'any', 'non', 'qualsiasi') }}
    do: {action: prefer_bike, send: {electric: "{{ electric }}"}}
    say:
      en: "From now on I will look for {{ 'e-bikes first' if electric else 'any kind of bike' }}."
      it: "D’ora in poi cerco {{ 'prima le bici elettriche' if electric else 'bici di ogni tipo' }}."

  - intent: about_me
    label: {en: What do you know about me?, it: Cosa sai di me?}
    do: known_about_you

  - intent: forget_me
    label: {en: Forget me, it: Dimenticami}
    digress_in: stays
    say:
      en: Shall I erase your places, settings, habits, tastes and all our conversations? It cannot be undone.
      it: Cancello luoghi, impostazioni, abitudini, gusti e tutte le nostre conversazioni? Non si può annullare.
    buttons:
      - {label: {en: "Yes, erase everything", it: "Sì, cancella tutto"}, value: erase everything}
      - {label: "No", text: "no"}
    then:
      - name: forgotten
        when: says('yes') or message.button == 'erase everything'
        do: forget_user
        say:
          en: Done. I know nothing about you any more.
          it: Fatto. Non so più nulla di {{ 'Lei' if formal else 'te' }}.
      - name: not_forgotten
        when: says('no')
        say: {en: I have erased nothing., it: Non ho cancellato nulla.}

  - intent: alerts_off
    cases:
      - when: mentions('daily', 'morning', 'evening', 'reminder', 'reminders', 'quotidiano', 'mattino', 'mattina', 'promemoria')
        do: [stop_habits, habits_stopped]
      - do: [stop_habits, {action: set_alerts, send: {wanted: false}}]
        say:
          en: From now on I will only write when you ask. “Turn alerts on” undoes this.
          it: D’ora in poi scrivo solo su richiesta. Per cambiare basta dire “attiva gli avvisi”.

  - intent: alerts_on
    do: {action: set_alerts, send: {wanted: true}}
    say:
      en: Alerts are on. I will tell you if a station that I recommend runs empty or full{{ ', or if rain is coming' if setup.forecasts }}.
      it: Avvisi attivi. Scrivo se una stazione che ho consigliato si svuota o si riempie{{ ', o se arriva la pioggia' if setup.forecasts }}.

  # No message leads to the next four. Actions schedule them.

  - name: station_alert  # check: ok
    when: false
    do: watch_station
    say: {when: alert, use: station_changed}

  - name: rain_alert  # check: ok
    when: false
    do: watch_rain
    say:
      when: alert
      languages:
        en: >-
          The forecast has changed: {{ 'snow' if alert.snow else 'rain' }} is expected
          {% if alert.minutes %}in about {{ alert.minutes }} min{% else %}any moment now{% endif %} (Open-Meteo).
        it: >-
          Le previsioni sono cambiate: è attesa {{ 'neve' if alert.snow else 'pioggia' }}
          {% if alert.minutes %}tra circa {{ alert.minutes }} min{% else %}da un momento all’altro{% endif %} (Open-Meteo).
      buttons: &no_alerts
        - {label: {en: No more alerts, it: Basta avvisi}, intent: alerts_off}

  - name: habit_offer  # check: ok
    when: false
    do: offer_habit
    say:
      en: >-
        You often look for {{ 'a dock' if habit.want == 'dock' else 'a bike' }} near **{{ habit.name or 'this spot' }}** at about
        {{ habit.usual }}. Shall I tell you how things stand at {{ habit.at }} {{ day_words.en[habit.days | join('')] }}?
      it: >-
        {{ 'Cerca' if formal else 'Cerchi' }} spesso {{ 'un posto' if habit.want == 'dock' else 'una bici' }} in zona
        **{{ habit.name or 'posizione condivisa' }}** verso le {{ habit.usual }}. {{ 'Le' if formal else 'Ti' }} mando la situazione
        alle {{ habit.at }} {{ day_words.it[habit.days | join('')] }}?
    buttons:
      - {label: {en: "Yes, please", it: "Sì, grazie"}, text: "yes"}
      - {label: {en: "No, thanks", it: "No, grazie"}, text: "no"}
    then:
      - name: habit_kept
        when: says('yes')
        do: keep_habit
        say:
          en: I will. “Stop the daily message” ends it.
          it: D’accordo. Per smettere basta dire “ferma il messaggio quotidiano”.
      - name: habit_declined
        when: says('no')
        say: {en: "All right, I will not ask again.", it: "Va bene, non lo chiedo più."}

  - name: habit_message  # check: ok
    when: false
    do: tell_habit
    say:
      - languages:
          en: >-
            {% if alert.other %}For your usual {{ habit.usual }}: **{{ alert.other.name or alert.other.system }}**
            {%- if alert.other.metres >= 40 %}, {{ alert.other.length }} from {{ habit.name or 'your spot' }},{% endif %} has {{ alert.other.count or 'room' }}
            {%- if alert.other.count %} {{ thing_words.en[habit.want][0 if alert.other.count == 1 else 1] }}{% endif %}.
            {%- else %}For your usual {{ habit.usual }}: there are no {{ thing_words.en[habit.want][1] }} near {{ habit.name or 'your spot' }}.{% endif %}
          it: >-
            {% if alert.other %}Per le solite {{ habit.usual }}: **{{ alert.other.name or alert.other.system }}**
            {%- if alert.other.metres >= 40 %}, a {{ alert.other.length }} da {{ habit.name or 'lì' }},{% endif %} ha {{ alert.other.count or 'posto' }}
            {%- if alert.other.count %} {{ thing_words.it[habit.want][0 if alert.other.count == 1 else 1] }}{% endif %}.
            {%- else %}Per le solite {{ habit.usual }}: non ci sono {{ thing_words.it[habit.want][1] }} in zona {{ habit.name }}.{% endif %}
      - use: alert_small_print
    buttons:
      - {label: {en: Stop the daily message, it: Ferma il messaggio quotidiano}}
    then:
      - name: habit_stopped
        when: text | matches('(?i)(stop|basta|ferma)( the daily message| il messaggio quotidiano)?[.!]*')
        do: [{action: stop_habits, send: {id: "{{ habit.id }}"}}, habits_stopped]

variables:
  saving:  # Actions set these four.
  alert:
  habit:
  stopped:
  day_words:
    en: {"0123456": every day, "01234": on weekdays, "56": at weekends, "0": on Mondays, "1": on Tuesdays, "2": on Wednesdays,
         "3": on Thursdays, "4": on Fridays, "5": on Saturdays, "6": on Sundays}
    it: {"0123456": ogni giorno, "01234": dal lunedì al venerdì, "56": nel fine settimana, "0": il lunedì, "1": il martedì,
         "2": il mercoledì, "3": il giovedì, "4": il venerdì, "5": il sabato, "6": la domenica}
  thing_words:
    en: {bike: [bike, bikes], ebike: [e-bike, e-bikes], dock: [free dock, free docks]}
    it: {bike: [bici, bici], ebike: [bici elettrica, bici elettriche], dock: [posto libero, posti liberi]}

responses:
  ask_address:
    - {when: doubts.location.words, use: ask_place}
    - when: not doubts.location.words
      languages:
        en: {text: "Where is **{{ place_name }}**? Give an address, or share a location.", location: true}
        it: {text: "Dov’è **{{ place_name }}**? Va bene un indirizzo o una posizione condivisa.", location: true}

  station_changed:
    - languages:
        en: >-
          {% if alert.floating %}That bike has just been taken.
          {%- else %}**{{ alert.name }}** has no {{ thing_words.en[alert.want][1] }} any more.{% endif %}
          {% if alert.other %}{{ alert.other.length }} from there, **{{ alert.other.name or alert.other.system }}** has {{ alert.other.count or 'room' }}
          {%- if alert.other.count %} {{ thing_words.en[alert.want][0 if alert.other.count == 1 else 1] }}{% endif %}.
          {%- else %}I see no other nearby.{% endif %}
        it: >-
          {% if alert.floating %}Quella bici è appena stata presa.
          {%- else %}La stazione **{{ alert.name }}** non ha più {{ thing_words.it[alert.want][1] }}.{% endif %}
          {% if alert.other %}A {{ alert.other.length }} da lì, **{{ alert.other.name or alert.other.system }}** ha {{ alert.other.count or 'posto' }}
          {%- if alert.other.count %} {{ thing_words.it[alert.want][0 if alert.other.count == 1 else 1] }}{% endif %}.
          {%- else %}Non vedo alternative nei dintorni.{% endif %}
    - use: alert_small_print
    - buttons: *no_alerts

  alert_small_print:
    - when: alert.other.sample or alert.other.old_minutes or alert.other.credit
      languages:
        en: >-
          {{ 'This is sample data.' if alert.other.sample }}
          {% if alert.other.old_minutes %}The data is {{ alert.other.old_minutes }} min old.{% endif %}
          {% if alert.other.credit %}Data from {{ alert.other.credit }}, {{ alert.other.credit_link }}{% endif %}
        it: >-
          {{ 'Sono dati di esempio.' if alert.other.sample }}
          {% if alert.other.old_minutes %}I dati sono di {{ alert.other.old_minutes }} min fa.{% endif %}
          {% if alert.other.credit %}Dati di {{ alert.other.credit }}, {{ alert.other.credit_link }}{% endif %}

  habits_stopped:
    en: "{{ 'Stopped.' if stopped else 'You get no daily message.' }}"
    it: "{{ 'Fatto, non lo mando più.' if stopped else 'Non ci sono messaggi quotidiani attivi.' }}"

  known_places:
    - when: memory.places
      languages:
        en: "Saved places: {% for key in memory.places %}{{ '; ' if not loop.first }}**{{ memory.places[key].called }}** ({{ memory.places[key].name }}){% endfor %}."
        it: "Luoghi salvati: {% for key in memory.places %}{{ '; ' if not loop.first }}**{{ memory.places[key].called }}** ({{ memory.places[key].name }}){% endfor %}."

  known_about_you:
    - use: known_places
    - when: memory.position
      languages:
        en: "Last position: {{ memory.position.name or 'the location that you shared' }}."
        it: "Ultima posizione: {{ memory.position.name or 'quella condivisa' }}."
    - when: memory.habits.kept
      languages:
        en: >-
          {% for id in memory.habits.kept %}I write at {{ memory.habits.kept[id].at }} {{ day_words.en[memory.habits.kept[id].days | join('')] }}
          about {{ memory.habits.kept[id].name or 'your spot' }}. {% endfor %}
        it: >-
          {% for id in memory.habits.kept %}Scrivo alle {{ memory.habits.kept[id].at }} {{ day_words.it[memory.habits.kept[id].days | join('')] }}
          per la zona {{ memory.habits.kept[id].name or 'abituale' }}. {% endfor %}
    - use: about_me_taste
    - languages:
        en: >-
          Settings: {{ 'e-bikes first' if memory.settings.electric else 'any kind of bike' }}, alerts
          {{ 'off' if memory.settings.alerts is false else 'on' }}.
          I also keep our conversations, and when and where you search, to notice habits. “Forget me” erases all of it.
        it: >-
          Impostazioni: {{ 'prima le bici elettriche' if memory.settings.electric else 'bici di ogni tipo' }}, avvisi
          {{ 'disattivati' if memory.settings.alerts is false else 'attivi' }}.
          Conservo anche le conversazioni, e ora e luogo delle ricerche, per notare le abitudini. “Dimenticami” cancella tutto.
