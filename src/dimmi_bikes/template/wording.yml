# What the bot says, all model-written. `mode` and `formal` (Lei in place of tu) come from style.yml.
variables:
  town_centre: {en: "central {town}", it: "{town} centro"}  # The name of a place that is a whole town.
  headings:
    en: {N: north, NE: north-east, E: east, SE: south-east, S: south, SW: south-west, W: west, NW: north-west}
    it: {N: nord, NE: nord-est, E: est, SE: sud-est, S: sud, SW: sud-ovest, W: ovest, NW: nord-ovest}

welcome:
  en: Hi, I am BotCycle, a bot for bike sharing. I find bikes and free docks, and plan rides. Parlo anche italiano.
  it: Ciao, sono BotCycle, un bot per il bike sharing. Trovo bici e posti liberi, e preparo percorsi.

wording:
  cancelled: {en: "All right, I have dropped that.", it: "Va bene, lasciamo stare."}
  clarify: {en: Which did you mean?, it: "Che cosa {{ 'intende' if formal else 'intendi' }}?"}
  rephrase: {en: Could you put it another way?, it: "{{ 'Può' if formal else 'Puoi' }} dirlo in un altro modo?"}
  error:
    en: Sorry, something went wrong on my side. Please try again.
    it: "Qualcosa è andato storto da parte mia. {{ 'Riprovi' if formal else 'Riprova' }}, per favore."

responses:
  # Places and the user's position

  ask_place:  # The question of any form that needs a place.
    use: >-
      {{ 'which_place' if doubts[form.asking].choices
      else 'unsaved_place' if doubts[form.asking].unsaved and doubts[form.asking].unsaved == doubts[form.asking].words
      else 'unknown_place' if doubts[form.asking].words and not (message.returning or says('yes') or says('no'))
      else 'where_to' if form.asking == 'to'
      else 'still_there' if memory.position and not doubts[form.asking]
      else 'where_are_you' }}

  unsaved_place:
    en: I do not know where “{{ doubts[form.asking].words }}” is yet. Give me the address, and I will remember it.
    it: Non so ancora dov’è “{{ doubts[form.asking].words }}”. {{ 'Mi dia' if formal else 'Dammi' }} l’indirizzo, e lo ricorderò.

  where_to:
    en: "{{ 'Where to?' if mode == 'direct' else 'Where would you like to go?' if formal else 'Where do you want to go?' }}"
    it: "{{ 'Destinazione?' if mode == 'direct' else 'Dove desidera andare?' if formal else 'Dove vuoi andare?' }}"

  where_are_you:
    en:
      text: "Where are you?{% if mode != 'direct' %} Name a street or a landmark, or share your location.{% endif %}"
      location: true
    it:
      text: >-
        {{ 'Dove si trova?' if formal else 'Dove sei?' }}{% if mode != 'direct' %}
        {{ 'Mi indichi una via o un luogo, oppure condivida' if formal else 'Dimmi una via o un luogo, oppure condividi' }}
        la posizione.{% endif %}
      location: true

  still_there:
    languages:
      en: {text: "Are you still near **{{ memory.position.name or 'the location that you shared' }}**?", location: true}
      it:
        text: "{{ 'Si trova' if formal else 'Sei' }} ancora in zona **{{ memory.position.name or 'posizione condivisa' }}**?"
        location: true
    buttons:
      - {label: {en: "Yes", it: Sì}, text: "yes"}
      - {label: "No", text: "no"}

  which_place:
    languages:
      en: Which “{{ doubts[form.asking].words }}” do you mean?
      it: Quale “{{ doubts[form.asking].words }}” {{ 'intende' if formal else 'intendi' }}?
    buttons:
      - {label: "{{ doubts[form.asking].choices[0].label }}", text: "1"}
      - {label: "{{ doubts[form.asking].choices[1].label }}", text: "2"}
      - {label: "{{ doubts[form.asking].choices[2].label }}", text: "3"}
      - {label: "{{ doubts[form.asking].choices[3].label }}", text: "4"}
      - {label: "{{ doubts[form.asking].choices[4].label }}", text: "5"}

  unknown_place:
    en:
      text: >-
        {% if doubts[form.asking].down %}I cannot look up “{{ doubts[form.asking].words }}” just now.
        {%- else %}I cannot find “{{ doubts[form.asking].words }}”.{% endif %}
        {% if setup.sample %}I only have sample data of Turin: try Porta Susa, the Mole or Via Po.
        {%- else %}Try a street and its town, or a station's name, or share a location.{% endif %}
      location: true
    it:
      text: >-
        {% if doubts[form.asking].down %}Ora non riesco a cercare “{{ doubts[form.asking].words }}”.
        {%- else %}Non trovo “{{ doubts[form.asking].words }}”.{% endif %}
        {% if setup.sample %}Ho solo dati di esempio di Torino: {{ 'provi' if formal else 'prova' }} con Porta Susa, la Mole o via Po.
        {%- else %}{{ 'Provi' if formal else 'Prova' }} con una via e la sua città, il nome di una stazione o una posizione condivisa.{% endif %}
      location: true

  position_set:
    - {when: interrupting, use: you_are_near}
    - when: not interrupting
      use: you_are_near
      buttons: &menu
        - {label: {en: Find a bike, it: Trova una bici}, intent: search_bike}
        - {label: {en: Find a free dock, it: Trova un posto libero}, intent: search_slot}
        - {label: {en: Plan a trip, it: Pianifica un percorso}, intent: plan_trip}

  you_are_near:
    en: "{{ 'Noted' if formal else 'Got it' }}: {% if location.name %}you are near **{{ location.name }}**{% else %}I have your position{% endif %}.{{ ' I do not know that house number.' if location.rough }}"
    it: "Bene: {% if location.name %}{{ 'si trova' if formal else 'sei' }} in zona **{{ location.name }}**{% else %}ho la posizione{% endif %}.{{ ' Non conosco quel civico.' if location.rough }}"

  position_known:
    languages:
      en: >-
        {{ 'You are' if now.unix - memory.position.time < fresh_seconds else 'Some time ago you were' }} near
        **{{ memory.position.name or 'the location that you shared' }}**{% if mode != 'direct' %}, from what you last told me{% endif %}.
      it: >-
        {% if now.unix - memory.position.time < fresh_seconds %}{{ 'Si trova' if formal else 'Sei' }}
        {%- else %}Tempo fa {{ 'era' if formal else 'eri' }}{% endif %} in zona **{{ memory.position.name or 'posizione condivisa' }}**
        {%- if mode != 'direct' %}, da quel che mi {{ 'ha' if formal else 'hai' }} detto{% endif %}.
    buttons:
      - label: {en: Map, it: Mappa}
        url: https://www.openstreetmap.org/?mlat={{ memory.position.point[0] }}&mlon={{ memory.position.point[1] }}&zoom=17
      - {label: {en: I have moved, it: Cambia posizione}, intent: set_position}

  position_unknown:
    en: I cannot locate you by myself.
    it: "Non posso {{ 'localizzarla' if formal else 'localizzarti' }} da solo."

  # Answers

  station_found:
    - when: answer.no_ebike
      use: no_ebike
    - when: mode == 'direct'
      use: station_brief
    - when: mode != 'direct'
      use: station_full
    - {when: "mode != 'direct' and answer.way.metres >= 40", image: "{{ answer.map }}"}
    - {when: answer.rain, use: rain}

  station_brief:
    en: >-
      **{{ answer.station.name or answer.station.system }}**{% if answer.way.metres >= 40 %}, {{ answer.way.length }} {{ headings.en[answer.way.heading] }}{% endif %}:
      {% if search.need == 'dock' %}{{ answer.station.docks or 'room' }}{{ ' free' if answer.station.docks }}
      {%- elif answer.electric %}{{ answer.station.ebikes }} e-bike{{ 's' if answer.station.ebikes > 1 }}
      {%- else %}{{ answer.station.bikes }} bike{{ 's' if answer.station.bikes > 1 }}{% endif %}.
    it: >-
      **{{ answer.station.name or answer.station.system }}**{% if answer.way.metres >= 40 %}, {{ answer.way.length }} a {{ headings.it[answer.way.heading] }}{% endif %}:
      {% if search.need == 'dock' %}{{ answer.station.docks or 'c’è' }} post{{ 'i' if answer.station.docks > 1 else 'o' }}
      {%- elif answer.electric %}{{ answer.station.ebikes }} e-bike
      {%- else %}{{ answer.station.bikes }} bici{% endif %}.

  station_full:
    en: >-
      {% if mode == 'chatty' and not search.skip %}{{ 'Good news. ' if formal else 'You are in luck! ' }}{% endif %}
      {%- if answer.station.floating %}There is {{ 'an e-bike' if answer.station.ebikes else 'a bike' }} of **{{ answer.station.system }}** on the street
      {%- else %}**{{ answer.station.name }}** has
      {% if search.need == 'dock' %}{% if answer.station.docks %}{{ answer.station.docks }} free dock{{ 's' if answer.station.docks > 1 }}{% else %}room for your bike{% endif %}
      {%- elif answer.electric %}{{ answer.station.ebikes }} e-bike{{ 's' if answer.station.ebikes > 1 }}
      {%- else %}{{ answer.station.bikes }} bike{{ 's' if answer.station.bikes > 1 }}{% if answer.station.ebikes %} ({{ answer.station.ebikes }} electric){% endif %}
      {%- endif %}{% endif %}
      {%- if answer.way.metres < 40 %}, right there.
      {%- else %}. It is {{ answer.way.length }} {{ headings.en[answer.way.heading] }} of {{ search.place.name or 'you' }},
      {{ 'about ' if answer.estimated }}{{ answer.way.minutes }} min {{ 'by bike' if search.need == 'dock' else 'on foot' }}.{% endif %}
    it: >-
      {% if mode == 'chatty' and not search.skip %}{{ 'Buone notizie. ' if formal else 'Che fortuna! ' }}{% endif %}
      {%- if answer.station.floating %}C’è una bici {{ 'elettrica ' if answer.station.ebikes }}di **{{ answer.station.system }}** in strada
      {%- else %}La stazione **{{ answer.station.name }}** ha
      {% if search.need == 'dock' %}{% if answer.station.docks %}{{ answer.station.docks }} {{ 'posti liberi' if answer.station.docks > 1 else 'posto libero' }}{% else %}posto per la bici{% endif %}
      {%- elif answer.electric %}{{ answer.station.ebikes }} bici {{ 'elettriche' if answer.station.ebikes > 1 else 'elettrica' }}
      {%- else %}{{ answer.station.bikes }} bici{% if answer.station.ebikes %} ({{ answer.station.ebikes }} {{ 'elettriche' if answer.station.ebikes > 1 else 'elettrica' }}){% endif %}
      {%- endif %}{% endif %}
      {%- if answer.way.metres < 40 %}, proprio lì.
      {%- else %}. È {{ answer.way.length }} a {{ headings.it[answer.way.heading] }} di {{ search.place.name or ('Lei' if formal else 'te') }},
      {{ 'circa ' if answer.estimated }}{{ answer.way.minutes }} min {{ 'in bici' if search.need == 'dock' else 'a piedi' }}.{% endif %}

  trip_found:
    - {when: answer.no_ebike, use: no_ebike}
    - use: "{{ 'trip_brief' if mode == 'direct' else 'trip_full' }}"
    - image: "{{ answer.map }}"
    - {when: answer.rain, use: rain}

  trip_brief:
    en: >-
      **{{ answer.station.name or answer.station.system }}** ({{ answer.way.length }}) →
      **{{ answer.dock.name or search.to.name }}**: {{ answer.minutes }} min in all.
    it: >-
      **{{ answer.station.name or answer.station.system }}** ({{ answer.way.length }}) →
      **{{ answer.dock.name or search.to.name }}**: {{ answer.minutes }} min in tutto.

  trip_full:
    en: |-
      From {{ search.place.name or 'where you are' }} to {{ search.to.name or 'there' }} in {{ 'about ' if answer.estimated }}**{{ answer.minutes }} min**:
      • {% if answer.way.metres < 40 %}Start at{% else %}Walk {{ answer.way.minutes }} min ({{ answer.way.length }}) to{% endif %}
      {%- if answer.station.floating %} {{ 'an e-bike' if answer.station.ebikes else 'a bike' }} of **{{ answer.station.system }}** on the street.
      {%- elif answer.electric %} **{{ answer.station.name }}**, which has {{ answer.station.ebikes }} e-bike{{ 's' if answer.station.ebikes > 1 }}.
      {%- else %} **{{ answer.station.name }}**, which has {{ answer.station.bikes }} bike{{ 's' if answer.station.bikes > 1 }}.{% endif %}
      • Ride {{ answer.ride.minutes }} min ({{ answer.ride.length }})
      {%- if not answer.dock %} and park where the operator allows.
      {%- else %} to **{{ answer.dock.name }}**{% if answer.dock.docks %}, which has {{ answer.dock.docks }} free dock{{ 's' if answer.dock.docks > 1 }}{% endif %}.{% endif %}
      {%- if answer.last.metres >= 40 %}
      • Walk the last {{ answer.last.minutes }} min ({{ answer.last.length }}).{% endif %}
      {%- if mode == 'chatty' %}
      {{ 'Have a pleasant ride.' if formal else 'Enjoy the ride!' }}{% endif %}
    it: |-
      {{ search.place.name or 'Da qui' }} → {{ search.to.name or 'destinazione' }} in {{ 'circa ' if answer.estimated }}**{{ answer.minutes }} min**:
      • {% if answer.way.metres < 40 %}{{ 'Parta' if formal else 'Parti' }} {{ 'da' if answer.station.floating else 'dalla' }}
      {%- else %}{{ 'Cammini' if formal else 'Cammina' }} {{ answer.way.minutes }} min ({{ answer.way.length }}) fino {{ 'a' if answer.station.floating else 'alla' }}{% endif %}
      {%- if answer.station.floating %} una bici {{ 'elettrica ' if answer.station.ebikes }}di **{{ answer.station.system }}** in strada.
      {%- elif answer.electric %} stazione **{{ answer.station.name }}**, che ha {{ answer.station.ebikes }} e-bike.
      {%- else %} stazione **{{ answer.station.name }}**, che ha {{ answer.station.bikes }} bici.{% endif %}
      • {{ 'Pedali' if formal else 'Pedala' }} {{ answer.ride.minutes }} min ({{ answer.ride.length }})
      {%- if not answer.dock %} e {{ 'parcheggi' if formal else 'parcheggia' }} dove il gestore lo consente.
      {%- else %} fino alla stazione **{{ answer.dock.name }}**{% if answer.dock.docks %}, che ha {{ answer.dock.docks }} {{ 'posti liberi' if answer.dock.docks > 1 else 'posto libero' }}{% endif %}.{% endif %}
      {%- if answer.last.metres >= 40 %}
      • Ancora {{ answer.last.minutes }} min a piedi ({{ answer.last.length }}).{% endif %}
      {%- if mode == 'chatty' %}
      Buona pedalata{{ '.' if formal else '!' }}{% endif %}

  small_print:  # What the user must know of the data, in every mode, and the answer's buttons.
    languages:
      en: >-
        {% if answer.station.sample %}Sample data, not live.
        {%- elif answer.station.old_minutes %}{{ answer.station.system }} is not sending new data: this is from {{ answer.station.old_minutes }} min ago.
        {%- else %}Live from {{ answer.station.system }}.{% endif %}
        {%- if search.place.rough or search.to.rough %} I do not know that house number, so this is for the street.{% endif %}
        {%- if answer.estimated %} Estimated from the straight line.{% endif %}
        {%- if answer.station.credit %} Data: [{{ answer.station.credit }}]({{ answer.station.credit_link }}).{% endif %}
        {%- if search.place.osm or search.to.osm or answer.routed %} © OpenStreetMap contributors.{% endif %}
      it: >-
        {% if answer.station.sample %}Dati di esempio, non reali.
        {%- elif answer.station.old_minutes %}{{ answer.station.system }} non manda dati nuovi: questi sono di {{ answer.station.old_minutes }} min fa.
        {%- else %}In tempo reale da {{ answer.station.system }}.{% endif %}
        {%- if search.place.rough or search.to.rough %} Non conosco quel civico: vale per la via.{% endif %}
        {%- if answer.estimated %} Stima dalla linea d’aria.{% endif %}
        {%- if answer.station.credit %} Dati: [{{ answer.station.credit }}]({{ answer.station.credit_link }}).{% endif %}
        {%- if search.place.osm or search.to.osm or answer.routed %} © contributori di OpenStreetMap.{% endif %}
    buttons:
      - &directions {label: {en: Directions, it: Indicazioni}, url: "{{ answer.link }}"}
      - label:
          en: "{{ 'Rent' if search.need != 'dock' }}"
          it: "{{ 'Noleggia' if search.need != 'dock' }}"
        url: "{{ answer.station.rent }}"
      - {label: {en: Another one, it: Un’altra}, intent: another}
      - label: "{{ 'E-bike' if search.need != 'dock' and answer.station.ebikes == 0 and not answer.no_ebike }}"
        intent: search_bike
      - "{{ '👍' if mode != 'direct' }}"
      - "{{ '👎' if mode != 'direct' }}"

  nearest_is:
    en: This is the best that I see.
    it: Questa è la soluzione migliore che vedo.

  no_ebike:
    en: I see no e-bike nearby, so here is an ordinary bike.
    it: Non vedo bici elettriche in zona, ecco una bici normale.

  just_walk:
    languages:
      en: >-
        {% if answer.way.metres < 40 %}That is where you start from.
        {%- else %}{{ search.to.name or 'It' }} is only {{ answer.way.length }} away, about {{ answer.way.minutes }} min on foot: a bike would not save time.{% endif %}
      it: >-
        {% if answer.way.metres < 40 %}È proprio il punto di partenza.
        {%- else %}{{ search.to.name or 'La meta' }} è a soli {{ answer.way.length }}, circa {{ answer.way.minutes }} min a piedi: la bici non conviene.{% endif %}
    buttons: [*directions]

  nothing_found:
    en: >-
      {% if answer.status == 'no_dock' %}I see nowhere to leave a bike within 5 km of {{ search.to.name or 'there' }}.
      {%- elif answer.status == 'dockless' %}The bikes here need no dock: park where the operator's app allows.
      {%- else %}I see no {{ 'other ' if search.skip }}{{ 'free dock' if search.need == 'dock' else 'bike' }} within 5 km of {{ search.place.name or 'you' }}.{% endif %}
      {{- ' Sample data, not live.' if setup.sample }}
    it: >-
      {% if answer.status == 'no_dock' %}Non vedo dove lasciare la bici entro 5 km da {{ search.to.name or 'lì' }}.
      {%- elif answer.status == 'dockless' %}Qui le bici non hanno stazioni: si parcheggia dove l’app del gestore lo consente.
      {%- else %}Non vedo {{ ('altri ' if search.need == 'dock' else 'altre ') if search.skip }}{{ 'posti liberi' if search.need == 'dock' else 'bici' }} entro 5 km da {{ search.place.name or 'lì' }}.{% endif %}
      {{- ' Dati di esempio, non reali.' if setup.sample }}

  feed_down:
    en: The bike operator's data is not reaching me. Please try again in a few minutes.
    it: "I dati del gestore non mi arrivano. {{ 'Riprovi' if formal else 'Riprova' }} tra qualche minuto."

  # Rain

  rain:
    en: >-
      ☔ {{ 'Snow' if answer.rain.snow else 'Rain' }} is forecast {{ 'in about ' ~ answer.rain.minutes ~ ' min' if answer.rain.minutes else 'now' }}
      (Open-Meteo).{{ ' Take a jacket.' if mode == 'chatty' }}
    it: >-
      ☔ È prevista {{ 'neve' if answer.rain.snow else 'pioggia' }} {{ 'tra circa ' ~ answer.rain.minutes ~ ' min' if answer.rain.minutes else 'adesso' }}
      (Open-Meteo).{{ (' Prenda una giacca.' if formal else ' Prendi una giacca.') if mode == 'chatty' }}

  forecast:
    - {when: answer.rain, use: rain}
    - when: not answer.rain
      languages:
        en: I have no warning of rain for the next hour near {{ location.name or 'you' }}.
        it: Non ho avvisi di pioggia per la prossima ora{% if location.name %} in zona {{ location.name }}{% endif %}.

  no_forecasts:
    en: I have not been connected to a weather service, so I cannot tell.
    it: Non sono collegato a un servizio meteo, quindi non lo so.

  # Booking

  cannot_book:
    en: "I cannot book or unlock bikes{{ ': only the operator can' if mode != 'direct' }}."
    it: "Non posso prenotare né sbloccare le bici{{ ': può farlo solo il gestore' if mode != 'direct' }}."

  how_to_rent:
    languages:
      en: "{{ 'This link opens' if offered.rent else 'Use the app or the terminal of' }} {{ offered.system }}."
      it: "{{ 'Questo link apre' if offered.rent else 'Serve l’app o la colonnina di' }} {{ offered.system }}."
    buttons: [{label: {en: Rent, it: Noleggia}, url: "{{ offered.rent }}"}]

  no_prices:
    en: I do not know the prices. The operator's app or site has them.
    it: Non conosco le tariffe. Si trovano nell’app o sul sito del gestore.

  ask_operator:
    en: >-
      I am a bot that only finds bikes and docks. For faults, payments, accounts and rules, or to reach a person,
      use the app or the help line of {{ offered.system or 'the operator' }}.
    it: >-
      Sono un bot e trovo solo bici e posti liberi. Per guasti, pagamenti, abbonamenti e regole, o per parlare con una persona,
      ci sono l’app e l’assistenza {{ 'di ' ~ offered.system if offered.system else 'del gestore' }}.

  offer_search:
    languages:
      en: I can show you where one is free now.
      it: Posso {{ 'mostrarle' if formal else 'mostrarti' }} dove ce n’è una libera adesso.
    buttons: [{label: {en: Find a bike, it: Trova una bici}, intent: search_bike}]

  # Cities

  covered:
    languages:
      en: "Yes, **{{ answer.city or 'that area' }}** is covered: {{ answer.systems }}.{{ ' Sample data, not live.' if setup.sample }}"
      it: "Sì, **{{ answer.city or 'la zona' }}** è servita: {{ answer.systems }}.{{ ' Dati di esempio, non reali.' if setup.sample }}"
    buttons: *menu

  not_covered:
    en: >-
      I have no bike data for **{{ answer.city or 'that area' }}**.
      {{- ' One of my sources is not answering, and may have some.' if answer.unsure }}
      {%- if answer.nearest %} The nearest that I cover: {{ answer.nearest }}.{% endif %}
      {{- ' For now I only have sample data.' if setup.sample }}
    it: >-
      Non ho dati sulle bici per **{{ answer.city or 'quella zona' }}**.
      {{- ' Una delle mie fonti non risponde, e potrebbe averne.' if answer.unsure }}
      {%- if answer.nearest %} {{ 'Le città servite più vicine' if answer.nearest | length > 1 else 'La città servita più vicina' }}: {{ answer.nearest }}.{% endif %}
      {{- ' Per ora ho solo dati di esempio.' if setup.sample }}

  unknown_city:
    en: I do not know a town called “{{ slots.location }}”.
    it: Non conosco una città che si chiami “{{ slots.location }}”.

  city_list:
    en: >-
      {% if answer.anywhere %}I can look at any city that publishes its bike data. Ask me “is Milan covered?”
      {%- elif setup.sample %}For now I only have sample data of Turin.
      {%- elif not answer.towns %}No bike data is reaching me just now.
      {%- else %}I cover {{ answer.towns }}.{% endif %}
    it: >-
      {% if answer.anywhere %}Posso cercare in ogni città che pubblica i suoi dati. Basta chiedere “Milano è servita?”
      {%- elif setup.sample %}Per ora ho solo dati di esempio di Torino.
      {%- elif not answer.towns %}Al momento non mi arrivano dati sulle bici.
      {%- else %}Città servite: {{ answer.towns }}.{% endif %}

  # Small talk

  what_next:
    languages:
      en: "{{ 'What do you need?' if mode == 'direct' else 'How may I help you?' if formal else 'What can I do for you?' }}"
      it: "{{ 'Mi dica.' if formal else 'Dimmi.' if mode == 'direct' else 'Cosa ti serve?' }}"
    buttons: *menu

  greet:
    - when: mentions('how are you', 'how is it going', "how's it going", 'come stai', 'come sta', 'come va', 'tutto bene')
      languages: {en: "Very well, thank you: always ready for a ride.", it: "Benissimo, grazie: sempre pronto a pedalare."}
    - when: not message.first and not mentions('how', 'come', 'tutto bene')
      languages:
        en: "{{ 'Good day.' if formal else 'Hi!' }}"
        it: "{{ ('Buongiorno.' if now.hour < 17 else 'Buonasera.') if formal else 'Ciao!' }}"
    - {when: not interrupting, use: what_next}

  about:
    use: >-
      {{ 'about_language' if mentions('english', 'italian', 'inglese', 'italiano') else 'about_bot' if mentions('who', 'name', 'yourself', 'about you', 'old', 'human', 'bot', 'like', 'are you from', 'live',
      'chi', 'chiami', 'chiama', 'nome', 'di te', 'anni', 'persona', 'presentati') and not mentions('do', 'for', 'serve')
      else 'about_data' if mentions('data', 'dati') else 'help' }}

  about_bot:
    languages:
      en: >-
        I am BotCycle, a bot, first designed for a thesis in Turin. I speak English and Italian.
        {{- ' I have never sat on a saddle, but I know where they all are.' if mode == 'chatty' }}
      it: >-
        Sono BotCycle, un bot nato per una tesi a Torino. Parlo italiano e inglese.
        {{- ' Non sono mai salito in sella, ma so dove sono tutte.' if mode == 'chatty' }}
    buttons: [{label: {en: What can you do?, it: Cosa sai fare?}, intent: info}]

  about_language: Write a sentence in English, and I answer in English. Per l’italiano basta scrivere una frase in italiano.

  about_data:
    en: Bikes come from the operators' public feeds, places from OpenStreetMap, towns from GeoNames and rain from Open-Meteo.{{ ' For now I only have sample data of Turin.' if setup.sample }}
    it: Le bici vengono dai dati pubblici dei gestori, i luoghi da OpenStreetMap, le città da GeoNames e la pioggia da Open-Meteo.{{ ' Per ora ho solo dati di esempio di Torino.' if setup.sample }}

  help:
    languages:
      en: |-
        {% if mode == 'direct' %}Bikes, free docks and trips.{% else %}I find shared bikes and free docks, and plan rides. Try:
        • a bike near Porta Susa
        • where can I leave it?
        • from Piazza Castello to Lingotto
        • my home is Via Po
        • is Milan covered?
        • what do you know about me?{% endif %}
      it: |-
        {% if mode == 'direct' %}Bici, posti liberi e percorsi.{% else %}Trovo bici in condivisione e posti liberi, e preparo percorsi. {{ 'Provi' if formal else 'Prova' }} con:
        • una bici vicino a Porta Susa
        • dove posso lasciarla?
        • da piazza Castello al Lingotto
        • casa mia è in via Po
        • Milano è servita?
        • cosa sai di me?{% endif %}
    buttons: *menu

  thanked:
    en:
      cycle:
        - {when: mode == 'direct', text: 👌}
        - {when: formal and mode != 'direct', text: You are most welcome.}
        - You're welcome!
        - Any time. Ride safely!
    it:
      cycle:
        - {when: mode == 'direct', text: 👌}
        - {when: formal and mode != 'direct', text: "Prego, a Sua disposizione."}
        - Prego!
        - Figurati. Buona pedalata!

  acknowledged:
    en: "{{ '👌' if mode == 'direct' else 'Very well. I am here if you need me.' if formal else 'OK! I am here if you need me.' }}"
    it: "{{ '👌' if mode == 'direct' else 'Bene. Resto a Sua disposizione.' if formal else 'Ok! Se ti servo, sono qui.' }}"

  farewell:
    en: "{{ 'Goodbye.' if formal else 'Bye!' }}{{ ' Ride safely.' if mode != 'direct' }}"
    it: "{{ 'Arrivederci.' if formal else 'Ciao!' }}{{ ' Buona pedalata.' if mode != 'direct' }}"

  glad:
    en: "{{ 'I am glad that it helped.' if formal else 'Glad it helped!' }}"
    it: "{{ 'Ne sono lieto.' if formal else 'Mi fa piacere!' }}"

  sorry:
    languages: {en: Sorry about that. I have noted it., it: Mi dispiace. Ne ho preso nota.}
    buttons:
      label:
        en: "{{ 'Another one' if contexts.searched and answer.station }}"
        it: "{{ 'Un’altra' if contexts.searched and answer.station }}"
      intent: another

  now_brief:
    en: Short answers, then.
    it: Sarò breve.

  now_chatty:
    en: Gladly! I like company between one ride and the next.
    it: Volentieri! Un po’ di compagnia tra una pedalata e l’altra fa piacere.

  not_understood:
    en: Sorry, I did not understand that.{{ ' I know about bikes, docks and trips.' if mode != 'direct' }}
    it: "{{ 'Mi scusi' if formal else 'Scusa' }}, non ho capito.{{ ' Mi intendo di bici, posti liberi e percorsi.' if mode != 'direct' }}"

  lost_help:
    use: help
