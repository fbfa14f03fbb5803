# What the bot understands. These sentences are model-written: add your users' own.
# The first eleven intents are those of Mensio 2018, Table 3.1.
intents:
  search_bike:
    en: |
      find me a bike
      Find me a bike near [Central Park](location)
      i need a bike
      I want a bike
      bike
      bikes
      bike please
      a bike
      bike near me
      bikes nearby?
      any bikes around?
      any bike available
      where is the nearest bike
      where's the closest bike?
      where can i find a bike
      Where can I get a bicycle?
      where i can take a bike
      where can I pick up a bike around here
      where can i rent a bike
      search a bike
      search bike
      search for available bikes
      look for a bike close to me
      I'm looking for a bicycle
      i am searching a bike
      give me a bike
      get me a bike pls
      show me the bikes
      show available bikes near my position
      can you find me a bike?
      Could you please tell me where the nearest bike is?
      can u find a bike for me
      tell me where there is a free bike
      is there a bike near me?
      are there any free bikes here
      there is a bike available?
      how many bikes are there nearby
      nearest station
      nearest bike station
      where is the closest bike sharing station
      find the nearest station with bikes
      which station has bikes
      I would like to take a bike
      i'd like to ride a bike
      i want to ride
      I wanna rent a bicycle
      need a bike now
      i need a bike quick, i'm late
      help me to find a bike
      fnd me a bike
      i ned a bke
      find a byke
      wher is the neerest bike
      hi, can you find me a bike?
      hello i need a bike
      ok now find me a bike
      thanks, and where do I get a bike?
      please find one available bike
      do you have a bike for me
      can I have a bike?
      what about bikes?
      bike availability
      check if there are bikes at my location
      let's find a bike
      I need to find a cycle
      i want an e-bike
      any electric bikes?
      find an ebike near me
      and an electric one?
      is there a pedal assist bike around
      electric bike near [Porta Nuova](location)
      I need an e-bike at [Gare du Nord](location)
      ebikes in [via Garibaldi](location)?
      a normal bike is fine
      find me a bike in [Turin](location)
      find a bike near [piazza vittorio](location)
      find bike [porta susa](location)
      find a bike at [Waterloo station](location)
      find me a bicycle close to the [Eiffel Tower](location)
      find me a bike around [Times Square, New York](location)
      find an available bike in [corso Francia, Torino](location)
      please find a free bike next to the [train station](location)
      bike near [politecnico](location)
      bike in [milan](location)
      bikes at [Alexanderplatz](location)
      bikes [lingotto](location)
      bikes around [Hyde Park Corner](location)?
      a bike near [home](location)
      i need a bike near [work](location)
      any bikes by my [office](location)
      I need a bike in [via Roma](location)
      i need a bike at [piazza san carlo](location)
      I need a bicycle near the [university](location)
      need bike close to [Sagrada Familia](location)
      i want a bike near [Mole Antonelliana](location)
      I want a bike in [Paris](location)
      i want to take a bike at [corso Duca degli Abruzzi](location)
      I want to pick up a bike in [Trafalgar Square](location) please
      I would like to find a bike near [Museo Egizio](location)
      i'd like a bike around [san salvario](location)
      where can I find a bike near [Piazza del Duomo, Milano](location)?
      where can i get a bike in [london](location)
      where can I take a bike near the [Colosseum](location)?
      where is the nearest bike to [King's Cross](location)
      where is the closest station to [place de la Bastille](location)?
      where are the bikes near [5th avenue](location)
      is there a bike near [parco del valentino](location)?
      is there any bike available at [Union Square](location)
      are there bikes in [piazza statuto](location)?
      are there any available bikes near [Brandenburg Gate](location) right now?
      how many bikes are at [Porta Palazzo](location)?
      how many bikes in [via Nizza 230](location)
      search a bike near [via Po](location)
      search bikes in [Barcelona](location)
      search for a bike close to [Baker Street 221](location)
      look for a bike near the [city center](location)
      I'm looking for a bike in [Largo Marconi](location)
      looking for bikes near the [stadium](location)
      give me a bike near [Gran Madre](location)
      get me a bike at the [airport](location)
      show me bikes near [Notre Dame](location)
      show me the stations around [Puerta del Sol, Madrid](location)
      can you find a bike near [corso vittorio emanuele II](location)?
      could you find me a bike near [St Paul's Cathedral](location) please
      can i find a bike in [piazza della repubblica](location)
      tell me if there are bikes near [school](location)
      nearest bike to [Kamppi](location)
      closest bike station to [Rue de Rivoli](location)
      available bikes near [Golden Gate Park](location)
      free bikes in [piazza bernini, turin](location)
      any bike near [mcdonalds](location)?
      i am at [Dam Square](location) and i need a bike
      I'm in [via Cernaia](location), find me a bike
      near [piazza Solferino](location) is there a bike?
      fnd a bike neer [oxford circus](location)
      what about a bike near [Termini](location)
      find me a bike near to [Palazzo Nuovo](location) thanks
      find a bike
      I need a bicycle
      where is a bike?
      where are the bike stations
      can i get a bike nearby
      find a bike for me near here
      i want to find a bike
      i'd like to hire a cycle
      which is the closest bike to me
      are bikes available at the moment
      search the nearest bike
      tell me the closest station
      what's the bike situation around me
      find me a bike near [Wembley stadium](location)
      find a bike near [Sempione park](location)
      bike near [Tate Britain gallery](location)
      i need a bike near [Orsay museum](location)
      find me a bike near [Montparnasse tower](location)
      search a bike in [corso Unione Sovietica](location)
      is there a bike in [via Principe Amedeo, Torino](location)
      find a bike in [piazza Cavour, Rome](location)
      i want a bike at [Porta Susa station](location)
      find a bike close to [Le Gru shopping center](location)
      a bike in [Notting Hill Gate](location)
      i need a bike near [via dei Mille](location)
      find me a bike near [Ponte della Gran Madre](location)
      bikes near [Madison Avenue and 42nd Street](location)
      I need a bike in [Nice](location)
      find me a bike in [Los Angeles](location)
      ebike
      a normal one
      a regular one instead
      bike near [Wandsworth](location) pls
      a bike by [ospedale San Giovanni Bosco](location) plz
      bikes [clapham](location) thx
      look for a bike [Gracia](location)
      i need a bike in [via Cavour in Florence](location)
      find a bike near [rue Lepic in Paris](location)
      any bike close to [stazione di Bologna Centrale](location) asap
      find me a bike in [kortrijk](location) now
      is there a bike at [Museum of Natural History](location) today
      i search bike near [strada Val Salice](location)
      where r bikes in [shoreditch](location)
      station close to [Wandsworth](location)
      a station in [via De Sanctis](location)?
      I'd like to get one near [Vincennes](location)
      i need some wheels
      a bike near the [science museum](location)
      any bikes in the area of [Cafe Central](location)
      find a bike in front of the [public library](location)
    it: |
      elettrica
      una normale
      trovami una bici
      trova una bici
      trova bici
      cerca una bici
      cercami una bicicletta
      cerco una bici
      sto cercando una bicicletta
      voglio una bici
      vorrei una bicicletta
      vorrei prendere una bici
      mi serve una bici
      ho bisogno di una bici
      mi servirebbe una bici subito
      dammi una bici
      bici
      una bici per favore
      bici vicino a me
      bici disponibili
      bici libere qui vicino?
      ci sono bici?
      ci sono biciclette disponibili in zona
      c'è una bici qui vicino?
      ce una bici libera
      dove trovo una bici?
      dove posso trovare una bicicletta
      dove posso prendere una bici
      dove posso noleggiare una bici?
      dov'è la bici più vicina
      qual è la stazione più vicina?
      stazione piu vicina
      mi trovi una bici?
      puoi trovarmi una bici
      Potrebbe indicarmi la bicicletta più vicina?
      scusi, può cercarmi una bici?
      dimmi dove c'è una bici
      mostrami le bici
      quante bici ci sono
      ciao, mi serve una bici
      trovmi una bic
      una bici al volo, sono in ritardo
      voglio una bici elettrica
      ci sono e-bike?
      e una elettrica?
      bici a pedalata assistita vicino a [Porta Nuova](location)
      una bici elettrica in [piazza Statuto](location)
      trovami una bici vicino a [Porta Susa](location)
      trovami una bici in [piazza castello](location)
      trova una bicicletta a [Milano](location)
      trova una bici vicino al [Politecnico](location)
      cerca una bici in [via Roma, Torino](location)
      cerca bici vicino alla [stazione](location)
      cercami una bici nei pressi di [piazza Navona](location)
      cerco una bici in zona [San Salvario](location)
      voglio una bici in [corso Francia](location)
      vorrei una bici vicino al [Colosseo](location)
      voglio prendere una bici a [porta palazzo](location)
      mi serve una bici vicino a [casa](location)
      mi serve una bici vicino all'[università](location)
      ho bisogno di una bicicletta in [via Garibaldi](location)
      bici in [piazza vittorio](location)
      bici vicino [lingotto](location)
      bici a [torino](location)
      ci sono bici in [piazza San Carlo](location)?
      ci sono bici disponibili vicino alla [Mole Antonelliana](location)?
      c'è una bici al [parco del Valentino](location)
      c'è qualche bici dalle parti di [corso Buenos Aires](location)?
      dove trovo una bici vicino a [piazza del Duomo](location)?
      dove posso prendere una bici in [via Po](location)
      quante bici ci sono a [Santa Maria Novella](location)
      dammi una bici presso [largo Marconi](location)
      Mi può trovare una bicicletta vicino al [Museo Egizio](location)?
      sono in [via Nizza](location) e mi serve una bici
      trovami una bicicletta
      voglio trovare una bici
      dove sono le biciclette?
      dov'è una bici
      bicicletta
      ho bisogno di una bicicletta
      cerca bici libere
      mi dici dove trovare una bici?
      posso avere una bici?
      vorrei sapere se ci sono bici
      trovami una bici a [Roma](location)
      trovami una bicicletta vicino a [corso Peschiera](location)
      cerca una bici vicino a [piazza della Repubblica](location)
      voglio una bici vicino al [parco Sempione](location)
      trova una bici libera in [via Monginevro](location)
      trovami una bici in [via Cavour a Firenze](location)
      cerco una bici alla [stazione di Bologna Centrale](location)
      una bici vicino all'[ospedale San Giovanni Bosco](location) per favore
      bici a [cinisello balsamo](location) grazie
      mi trovi una bici davanti alla [chiesa di Santa Rita](location)
      c'è una bici sul [lungarno Vespucci](location) adesso?
      vorrei una bici nel [quartiere Isola](location)
      trova bici vicino agli [Uffizi](location)
      una bici nei dintorni di [via Larga](location)
      cerca una bici nelle vicinanze del [caffè Pedrocchi](location)
      ci sono bici nei paraggi di [Brera](location)?
      trovami una bici attorno a [piazza Cordusio](location)
      bici di fronte al [museo della Scienza](location)
      voglio una bici non lontano dalla [galleria dell'Accademia](location)
      trova una bici dietro il [mercato centrale](location)
      noleggio bici in centro a [Padova](location)

  search_slot:
    en: |
      where can I leave the bike
      Where can I leave the bike near [Big Ben](location)
      where can i leave my bike?
      where i can leave the bicycle
      where can I park
      where can i park the bike
      where do I return the bike?
      where to drop off my bike
      where can I put my bike
      where should I dock this bike
      where can i deposit the bike
      where can I give back the bike
      i need to leave the bike
      I want to leave my bike
      i want to park my bike
      i have to return the bike
      I need to drop the bike somewhere
      i would like to put down the bike
      leave bike
      park the bike
      return bike
      drop off
      parking
      slot
      free slot
      free slots?
      empty dock
      docks near me
      find a slot
      find me a free slot
      find me an empty slot
      find a parking slot for my bike
      find me a parking spot
      find a place to leave the bike
      find a station where I can leave my bike
      find a station with free places
      search a slot
      search for an empty space
      search parking
      i need a slot
      I need a free dock
      i need a parking place
      I need a place for my bike
      i'm looking for a place to park
      is there a free slot near me?
      are there empty slots around here
      any free spaces nearby
      where is the nearest free slot
      where is the closest empty dock?
      nearest bike parking
      show me available slots
      give me a free parking
      can you find me a spot to lock the bike?
      Could you tell me where I may return the bicycle?
      i have a bike, where do i leave it
      I'm done riding, where can I put it?
      i finished with the bike
      end my ride
      the station is full, where can i park
      how many free docks are there
      wher can i leve the bike
      fnd a free slto
      ok and where can I leave it?
      and a dock?
      hi, i need to park
      where can i leave the bike in [piazza castello](location)
      where can I leave my bike near [Porta Nuova](location)?
      where can i leave it near the [Louvre](location)
      where can I park near [Empire State Building](location)
      where can i park my bike in [via Madama Cristina](location)?
      where do i return the bike at [Victoria Station](location)
      where to drop the bike close to [work](location)
      where can I put the bicycle around [Plaza Mayor](location)?
      I want to leave the bike in [corso Einaudi](location)
      i want to leave my bike at [politecnico di torino](location)
      i need to park near [home](location)
      I need to return my bike near the [central station](location)
      i have to drop off the bike at [Covent Garden](location)
      can I leave the bike at [Piazza Carlo Felice](location)?
      can i park in [rome](location)
      leave the bike near [tower bridge](location)
      park near [piazza Sabotino](location)
      parking near the [hospital](location)
      parking in [via Verdi, Turin](location)
      slot near [porta susa](location)
      slots at [Wall Street](location)
      free slot in [piazza arbarello](location)
      free docks [Hakaniemi](location)
      empty slots near [Arc de Triomphe, Paris](location)
      find a slot near [Castello Sforzesco](location)
      find me a free slot in [Torino](location)
      find me an empty slot close to [via XX Settembre](location)
      find a parking near the [museum](location)
      find me a parking slot at [Potsdamer Platz](location)
      find a place to leave my bike near [Piazza di Spagna](location)
      find a free place for the bike in [corso regina margherita](location)
      search a free slot near [campus einaudi](location)
      search for parking spots around [Brooklyn Bridge](location)
      i need a slot in [piazza Rivoli](location)
      I need a free dock near the [library](location) please
      is there a free slot near [Ponte Vecchio](location)?
      is there space for my bike at [Liverpool Street](location)
      are there any empty docks in [via Sacchi](location)
      are there free places near [Las Ramblas](location)?
      how many free slots at [Vanchiglia](location)
      any room to park by the [cathedral](location)
      nearest dock to [Avenue Jean Médecin](location)
      show me free slots near [corso Dante](location)
      give me a slot near [Parco Dora](location)
      I'm at [piazza Adriano](location), where can i leave the bike?
      where can I return it?
      where do I leave it
      where can I drop it off
      where could I lock it
      where can i bring the bike back
      I want to give the bike back
      i need to find a free slot
      I want a free slot
      where is a free slot?
      where can i find a parking
      where can I find an empty slot
      i need to put my bike somewhere
      find an available slot
      look for a free space
      is there any parking available
      i'm arriving, is there a place for the bike?
      find me a slot near [Porta Garibaldi station](location)
      where can i leave my bike in [piazza Emanuele Filiberto, Torino](location)
      i want to park at [Regent's Park](location)
      find a free parking slot near [via della Rocca](location)
      where can I leave the bike in [Paris](location)
      i need an empty slot near [Rockefeller Center](location)
      i want to drop my bike near [corso Stati Uniti](location)
      free places near [Wandsworth](location) pls
      is there a free place for a bike near [hakaniemi](location)
      any places to put a bike at [ospedale San Giovanni Bosco](location)
      space for a bike in [via Cavour in Florence](location)?
      i want to leave the bike in [kortrijk](location) now
      where can i let the bike [clapham](location)
      i'd like to leave it near [Vincennes](location)
      a dock close by the [botanical garden](location)
      free slots not far from the [emirates stadium](location)
    it: |
      dove posso lasciare la bici?
      dove lascio la bici
      dove posso parcheggiare
      dove parcheggio la bicicletta?
      dove posso posare la bici
      dove poso la bici
      dove metto la bici
      dove posso restituire la bici?
      dove riconsegno la bicicletta
      dove posso depositare la bici
      devo lasciare la bici
      voglio lasciare la bici
      vorrei posare la bicicletta
      devo parcheggiare
      voglio restituire la bici
      lascia bici
      parcheggio
      posto libero
      posti liberi vicino a me
      stalli liberi?
      trovami un posto libero
      trova un parcheggio per la bici
      trovami uno slot
      cerca un posto per lasciare la bici
      cerco uno stallo libero
      cerca una stazione con posti vuoti
      mi serve un posto per la bici
      ho bisogno di un parcheggio
      c'è un posto libero qui vicino?
      ci sono colonnine libere
      qual è il parcheggio più vicino
      la stazione è piena, dove la lascio?
      ho finito, dove la metto
      Scusi, dove potrei riconsegnare la bicicletta?
      e dove la lascio?
      dove posso lasciare la bici vicino a [Porta Nuova](location)?
      dove lascio la bici in [piazza Castello](location)
      dove posso parcheggiare vicino al [Duomo](location)
      dove posso posare la bici a [porta susa](location)?
      dove restituisco la bici in zona [Crocetta](location)
      voglio lasciare la bici in [corso Duca degli Abruzzi](location)
      devo lasciare la bicicletta al [politecnico](location)
      vorrei parcheggiare vicino a [casa](location)
      devo posare la bici vicino all'[ufficio](location)
      posso lasciare la bici in [via Verdi](location)?
      trovami un posto libero in [piazza Solferino](location)
      trova un parcheggio vicino alla [stazione centrale](location)
      trova uno slot libero a [Bologna](location)
      cerca un posto vicino a [piazza di Spagna, Roma](location)
      cerco parcheggio in [via Madama Cristina](location)
      posti liberi in [piazza bernini](location)
      parcheggio vicino [Gran Madre](location)
      ci sono posti liberi a [Cadorna](location)?
      c'è posto per la bici vicino al [Teatro Regio](location)?
      mi serve uno stallo presso [corso Vittorio Emanuele](location)
      dove posso lasciarla?
      dove la posso posare
      dove trovo un posto libero
      dove trovo parcheggio
      voglio parcheggiare la bici
      devo posare la bici
      trova posto
      trovami dove lasciare la bici
      c'è posto?
      dove posso lasciare la mia bici in [corso Stati Uniti](location)
      trovami un parcheggio a [Porta Romana](location)
      c'è posto in [via Cavour a Firenze](location)?
      c'è posto a [cinisello balsamo](location)
      ce posto vicino alla [chiesa di Santa Rita](location)
      c'è spazio alla [stazione di Bologna Centrale](location) adesso?
      lascio la bici all'[ospedale San Giovanni Bosco](location), c'è posto?
      dove la poso in [strada Val Salice](location) per favore
      slot vuoti zona [Isola](location)
      un posto nei dintorni del [bar Basso](location)
      dove lascio la bici nelle vicinanze di [via Larga](location)
      parcheggio accanto alla [biblioteca nazionale](location)
      devo lasciarla dalle parti del [museo d'arte moderna](location)
      posti liberi intorno al [cinema Anteo](location)

  plan_trip:
    en: |
      I want to go from [Piazza Castello](from) to [Porta Susa](to)
      i want to go from [porta nuova](from) to [politecnico](to)
      I want to go from [Central Park](from) to [Times Square](to)
      i want go from [via roma](from) to [piazza vittorio veneto](to)
      I need to go from [home](from) to [work](to)
      i have to go from the [station](from) to the [university](to)
      I would like to go from [Big Ben](from) to the [Tower of London](to) by bike
      i'd like to ride from [Gare de Lyon](from) to [Montmartre](to)
      i wanna go from [lingotto](from) to [parco del valentino](to)
      from [Piazza Statuto](from) to [Gran Madre](to)
      from [corso Francia, Torino](from) to [via Po, Torino](to)
      from [soho](from) to [camden town](to) please
      [porta susa](from) to [mole antonelliana](to)
      [Kamppi](from) to [Senate Square](to)
      go from [Duomo](from) to [Navigli](to)
      plan a trip from [Colosseum](from) to [Piazza del Popolo](to)
      plan a trip from [via Nizza](from) to [corso Duca degli Abruzzi 24](to)
      plan my route from the [airport](from) to the [city centre](to)
      plan a ride between [Alexanderplatz](from) and [Tiergarten](to)
      trip from [piazza bernini](from) to [piazza san carlo](to)
      route from [Wall Street](from) to [Brooklyn Bridge](to)
      path from [via Garibaldi](from) to [Porta Palazzo](to)
      directions from [Paddington](from) to [Hyde Park](to)
      give me directions from [Eiffel Tower](from) to the [Louvre](to)
      give me the route from [school](from) to [home](to)
      show me the way from [Plaza de España](from) to [Retiro park](to)
      find a path from [corso Inghilterra](from) to [largo Saluzzo](to)
      find me a route between [Piazza Solferino](from) and [Museo Egizio](to)
      what is the best way from [Union Square](from) to [Pier 39](to)?
      how do I get from [Termini](from) to [Trastevere](to)?
      how can i go from [piazza Rivoli](from) to [via Cibrario](to)
      how to go from [Rue de France, Nice](from) to [Place Masséna, Nice](to)
      how long does it take from [San Salvario](from) to [Vanchiglia](to)?
      how far is [Superga](to) from [Piazza Castello](from)
      take me from [King's Cross](from) to [Oxford Street](to)
      bring me from [via Bologna](from) to [corso Belgio](to)
      can you take me from [work](from) to the [gym](to)?
      i need a bike to go from [Cadorna](from) to [Porta Garibaldi](to)
      find me a bike from [piazza carducci](from) to [Molinette hospital](to)
      bike from [Dam Square](from) to [Vondelpark](to)
      I'm at [Porta Nuova](from) and I want to go to [Piazza Vittorio](to)
      i am in [via Lagrange](from), how do i reach [corso Marconi](to)?
      I start from [Notre Dame](from) and arrive at [La Défense](to)
      starting from [piazza Massaua](from) i need to reach [Parco Ruffini](to)
      leaving from [Harvard Square](from), going to [MIT](to)
      i want to go to [Porta Susa](to) from [via Verdi](from)
      take me to the [stadium](to) from [piazza d'Armi](from)
      how do i get to [Buckingham Palace](to) from [Waterloo](from)?
      directions to [via Pietro Micca](to) starting from [corso Re Umberto](from)
      to [Sagrada Familia](to) from [Barceloneta](from)
      go frm [piazza bodoni](from) to [via milano](to)
      from [Turin](from) to [Moncalieri](to)
      I want to go to [Piazza Castello](to)
      i want to go to [porta nuova](to)
      i want to go [home](to)
      I want to go in [piazza san carlo](to)
      i want to go at the [cinema](to)
      I want to reach [Madison Square Garden](to)
      i want to arrive in [corso Vittorio Emanuele](to)
      I want to ride to the [beach](to)
      i need to go to [work](to)
      I need to get to [Grand Central Terminal](to) quickly
      i need to reach the [train station](to)
      I have to go to [school](to)
      i must go to [via Giolitti](to)
      i would like to go to [Parco della Pellerina](to)
      I'd like to cycle to [Greenwich](to)
      i wanna go to [milan](to)
      I'm going to the [Politecnico](to)
      i am heading to [Place de la République](to)
      let's go to [piazza Navona](to)
      go to [Mole Antonelliana](to)
      go [home](to)
      to [Piazza Statuto](to)
      and to [Lingotto](to)?
      take me to [Trafalgar Square](to)
      take me [home](to)
      take me to my [office](to)
      bring me to [via Po, Turin](to)
      bring me to the [Egyptian museum](to) please
      get me to [Checkpoint Charlie](to)
      guide me to [corso Galileo Ferraris](to)
      navigate to [Fifth Avenue](to)
      lead me to [santa rita](to)
      how do I get to [Piccadilly Circus](to)?
      how can i get to the [airport](to)
      how can I reach [Palazzo Madama](to) by bike?
      how can i go to [piazza Benefica](to)
      how to arrive to [Champs-Élysées](to)
      how do i get [home](to) from here
      from here to [Porta Palazzo](to)
      from my position to [via San Donato](to)
      i want to go from here to the [park](to)
      directions to [Pantheon, Rome](to)
      directions for [corso Trapani](to)
      give me directions to [Statue of Liberty](to)
      route to [work](to)
      show me the route to the [Royal Palace](to)
      what's the way to [Borgo Dora](to)?
      plan a trip to [piazza Gran Madre di Dio](to)
      find a route to [Westminster Abbey](to)
      can you bring me to [Eataly](to)?
      Could you please show me how to get to [St. Peter's Basilica](to)?
      i need a bike to go to [piazza Crispi](to)
      my destination is [via Tripoli](to)
      how long to [Venaria](to) by bike
      hi, i want to go to [rue Saint-Denis](to)
      tak me to [piaza vitorio](to)
      I want to start from [Porta Susa](from)
      plan a trip from [via Accademia Albertina](from)
      i want to leave from [piazza Adriano](from)
      and from [Bastille](from)?
      directions from [home](from)
      plan a trip
      plan trip
      I want to plan a journey
      can you plan a route for me?
      help me plan a ride
      i need directions
      give me directions
      directions
      route
      i want to go somewhere
      I want to make a trip
      find me a path
      show me the way
      how do I get there?
      take me there
      let's go there
      i want to go there
      how do i ride to [Primrose Hill](to)
      how can I bike to [Canary Wharf](to)
      drive me to [piazza Zara](to)
      i want to travel to [Fiumicino airport](to)
      i want to go to [Caselle airport](to)
      I want to go to [via Pier Carlo Boggio](to)
      i want to go to [Rome](to)
      I need to go to [Politecnico di Milano](to)
      i want to go to [corso Orbassano, Turin](to)
      can you tell me how to get to [Piazza dei Miracoli](to)
      I have to be at [Porta Susa station](to) in 20 minutes
      i would like to visit [Palazzo Carignano](to)
      i want to go to the [city center](to)
      I need to travel from [via Sacchi, Torino](from) to [piazza Borromini, Torino](to)
      i want to move from [Piazza della Repubblica](from) to [Parco della Tesoriera](to)
      can you find a trip from [Oxford Circus](from) to [Liverpool Street station](to)
      can i go from [corso Moncalieri](from) to [via Mazzini](to) by bike?
      i want to go from [politecnico di torino](from) to [piazza castello](to)
      i need directions from [Grand Central](from) to [Columbia University](to)
      plan a trip from [Milan](from) to [Monza](to)
      what's the fastest route from [Bercy](from) to [Parc de la Villette](to)
      search a route from [via Vigone](from) to [corso Ferrucci](to)
      i want to plan a trip
      can you give me directions?
      can you show me a route
      i need to go somewhere else
      from [Cadorna - Triennale](from) to [Loreto - Viale Monza](to)
      take me from [Market Street - Town Hall](from) to [Jean Bart - Place du Marché](to)
      how do I get from [Lumière - Saint-Paul](from) to [Bellecour](to)
      I need to ride from [Gare du Midi](from) to [Flagey - Étangs d'Ixelles](to)
      route to [Carnot - Quai des Chartrons](to)
      take me to [wandsworth](to) pls
      route to [ospedale San Giovanni Bosco](to) plz
      i want to go [clapham](to) thx
      wanna go [strada Val Salice](to)
      destination [kortrijk](to)
      destination: [via Cavour in Florence](to)
      i need indications for [Gracia](to)
      give me indications from [lambrate](from) to [segrate](to)
      i want to go from [rue Lepic in Paris](from) to [Vincennes](to)
      from [via Sacchi in Turin](from) to [piazza Bengasi in Turin](to)
      how do i go from [stazione di Bologna Centrale](from) to [piazza del Nettuno in Bologna](to)
      i need to go to [Museum of Natural History](to) now
      i want to go from [shoreditch](from) to [Isle of Dogs](to) today
      itinerary to [Vincennes](to)
      show me an itinerary from [Gracia](from) to [Poblenou](to)
      i want to go from the [town square](from) to the [railway museum](to)
      take me to [cafe de flore](to) from the [gallery of fine arts](from)
      from [hotel Excelsior](from) to the [olympic stadium](to)
    it: |
      voglio andare da [Piazza Castello](from) a [Porta Susa](to)
      voglio andare da [porta nuova](from) al [politecnico](to)
      vorrei andare da [via Roma](from) a [piazza Vittorio Veneto](to)
      devo andare da [casa](from) al [lavoro](to)
      devo andare dalla [stazione](from) all'[università](to)
      voglio andare dal [Colosseo](from) a [piazza del Popolo](to) in bici
      da [piazza Statuto](from) a [Gran Madre](to)
      da [corso Francia, Torino](from) a [via Po, Torino](to)
      dal [Lingotto](from) al [parco del Valentino](to)
      dalla [Mole](from) fino a [piazza san carlo](to)
      [porta susa](from) - [piazza bodoni](to)
      come vado da [Termini](from) a [Trastevere](to)?
      come arrivo da [piazza Rivoli](from) a [via Cibrario](to)
      come posso andare dal [Duomo](from) ai [Navigli](to)?
      come faccio ad andare da [via Nizza](from) in [corso Dante](to)
      portami da [via Bologna](from) a [corso Belgio](to)
      percorso da [piazza Bernini](from) a [Porta Palazzo](to)
      indicazioni da [Cadorna](from) a [Porta Garibaldi](to)
      dammi le indicazioni per andare da [largo Saluzzo](from) a [via Garibaldi](to)
      pianifica un viaggio da [San Salvario](from) a [Vanchiglia](to)
      calcola il percorso tra [piazza Solferino](from) e il [Museo Egizio](to)
      trova un itinerario da [corso Inghilterra](from) allo [stadio](to)
      quanto ci metto da [piazza Carducci](from) alle [Molinette](to)?
      sono a [Porta Nuova](from) e voglio andare in [piazza Vittorio](to)
      sono in [via Lagrange](from), come arrivo a [corso Marconi](to)?
      parto da [piazza Massaua](from) e devo arrivare al [parco Ruffini](to)
      voglio andare a [Porta Susa](to) da [via Verdi](from)
      portami in [piazza Maggiore](to) partendo da [via Indipendenza](from)
      mi serve una bici per andare da [Torino](from) a [Moncalieri](to)
      Potrebbe indicarmi il percorso da [Ponte Vecchio](from) a [piazzale Michelangelo](to)?
      voglio andare in [piazza Castello](to)
      voglio andare a [porta nuova](to)
      voglio andare a [casa](to)
      vorrei andare al [cinema Massimo](to)
      vorrei raggiungere [corso Vittorio Emanuele](to)
      voglio arrivare in [via Giolitti](to)
      devo andare al [lavoro](to)
      devo andare a [scuola](to)
      devo arrivare alla [stazione](to) in fretta
      devo raggiungere il [Politecnico di Torino](to)
      portami a [casa](to)
      portami in [via Po](to)
      portami alla [Mole Antonelliana](to)
      mi porti a [piazza Navona](to)?
      accompagnami al [Castello Sforzesco](to)
      guidami verso [corso Galileo Ferraris](to)
      andiamo a [Superga](to)
      vai a [piazza Statuto](to)
      vado in [ufficio](to)
      come arrivo a [Palazzo Madama](to)?
      come si arriva al [Pantheon](to)
      come raggiungo [piazza Benefica](to) in bici?
      come posso andare all'[aeroporto](to)
      da qui a [Porta Palazzo](to)
      dalla mia posizione a [via San Donato](to)
      indicazioni per [corso Trapani](to)
      percorso per [piazza d'Armi](to)
      strada per [Borgo Dora](to)
      e fino al [Lingotto](to)?
      la mia destinazione è [via Tripoli](to)
      voglio partire da [Porta Susa](from)
      e da [piazza Adriano](from)?
      pianifica un viaggio
      organizza un percorso
      vorrei delle indicazioni
      dammi indicazioni stradali
      calcola un itinerario
      voglio fare un giro
      come ci arrivo?
      voglio andare a [Milano](to)
      voglio andare al [parco del Valentino](to)
      voglio andare in [via Pier Carlo Boggio](to)
      devo andare in [corso Orbassano](to)
      vorrei andare in [piazza San Carlo, Torino](to)
      come faccio ad andare a [Porta Susa](to)?
      mi dici come arrivare in [piazza della Repubblica](to)
      voglio andare da [via Sacchi](from) a [corso Casale](to)
      voglio andare da [piazza San Carlo](from) al [Politecnico di Torino](to)
      devo andare da [corso Moncalieri](from) a [via Mazzini](to)
      vorrei un percorso da [piazza Galimberti](from) a [parco Dora](to)
      mi servono indicazioni
      voglio pianificare un percorso
      da [Cadorna - Triennale](from) a [Loreto - Viale Monza](to)
      portami da [Lima - Corso Buenos Aires](from) a [Moscova - Largo La Foppa](to)
      come arrivo da [Jean Bart - Place du Marché](from) a [Lumière - Saint-Paul](to)
      voglio andare da [Sant'Agostino - Papiniano](from) a [Duomo](to)
      accompagnami da [Gare du Midi](from) a [Flagey - Étangs d'Ixelles](to)
      percorso da [Victor Segalen - Capucins](from) a [Carnot - Quai des Chartrons](to)
      devo andare a [Cairoli - Castello](to)
      mi porti in [strada Val Salice](to)
      mi porti a [cinisello balsamo](to) per favore
      mi accompagni alla [chiesa di Santa Rita](to)?
      puoi portarmi all'[ospedale San Giovanni Bosco](to)
      voglio andare in [via Cavour a Firenze](to)
      devo andare in [corso Lodi a Milano](to) adesso
      da [via Sacchi a Torino](from) a [piazza Bengasi](to)
      voglio andare da [piazza Cairoli](from) a [corso Lodi a Milano](to)
      da [via Rizzoli a Bologna](from) a [piazza dell'Unità a Bologna](to)
      dalla [stazione di Bologna Centrale](from) a [piazza del Nettuno](to)
      vorrei andare dalla [stazione di Santa Maria Novella](from) agli [Uffizi](to)
      dal [duomo di Monza](from) alla [stazione di Sesto San Giovanni](to)
      devo andare dall'[ospedale Niguarda](from) all'[arco della Pace](to)
      come vado dall'[Eur](from) all'[isola Tiberina](to)
      vai da [segrate](from) a [lambrate](to)
      vai da [Borgo Panigale](from) ad [Anzola](to)
      da [Città Studi](from) ad [affori](to) grazie
      vado al [mercato di Rialto](to) partendo da [campo San Polo](from)
      andare a [collegno](to) partendo dalla [reggia di Venaria](from)
      indicazioni per la [basilica di Superga](to) da [via De Sanctis](from)
      dallo [stadio Meazza](from) ai [giardini di Porta Venezia](to)
      itinerario per [Collegno](to)
      andiamo lì
      voglio andare al [caffè Florian](to)
      portami dal [museo dell'Opera](from) al [giardino di Boboli](to)
      da [palazzo dei Congressi](from) a [hotel Excelsior](to)
      devo andare dalla [biblioteca nazionale](from) alla [galleria d'arte moderna](to)
      vado al [centro commerciale Bicocca](to) partendo dal [bar Basso](from)
      voglio arrivare alla [torre degli Asinelli](to) partendo dalla [fiera](from)
      andiamo al [mercato centrale](to) con partenza dall'[orto botanico](from)
      vorrei recarmi al [cimitero monumentale](to)
      devo spostarmi dal [teatro dell'Elfo](from) al [ristorante Cracco](to)
      come si va all'[acquario di genova](to) dal [porto antico](from)

  city_supported:
    en: |
      Is [Torino](location) supported?
      is [milan](location) supported
      is [New York](location) supported?
      is [san francisco](location) suported
      Is the city of [Bologna](location) supported?
      is [Paris](location) covered?
      is [Ghent](location) covered
      is [Tampere](location) covered?
      is [leeds](location) covered
      is [london](location) available
      is [Buenos Aires](location) in your list?
      is [Cuneo](location) one of your cities
      [Rome](location) is supported?
      [berlin](location) supported?
      do you support [Barcelona](location)?
      do you support [los angeles](location)
      Do you support the city of [Nice](location)?
      do you cover [Amsterdam](location)?
      do you work in [Florence](location)?
      do you work also in [genova](location)
      does it work in [Madrid](location)?
      does this bot work in [Rio de Janeiro](location)
      does the service cover [Helsinki](location)?
      do you operate in [Tokyo](location)
      do you know [Lyon](location)?
      do you have data for [Oslo](location)?
      do you have information about [Naples](location)
      have you got info on bike sharing in [Dublin](location)?
      are you available in [Chicago](location)?
      are you active in [Padova](location)
      are you working in [Hong Kong](location)?
      can I use you in [Vienna](location)?
      can i use this service in [boston](location)
      can I use the bot in [Mexico City](location)?
      can you help me in [Lisbon](location) too?
      is there bike sharing in [Venice](location)?
      is there a bike sharing service in [Palermo](location)
      is there a bike share system in [Washington DC](location)?
      there is bike sharing in [asti](location)?
      is bike sharing available in [Munich](location)?
      is the service available in [Brussels](location)
      is your service active in [Reggio Emilia](location)?
      does [Toronto](location) have bike sharing?
      has [Verona](location) a bike sharing
      bike sharing in [Copenhagen](location)?
      support for [Moscow](location)?
      is there support for [Beijing](location)
      check if [Bari](location) is supported
      tell me if [Sydney](location) is covered
      I want to know if [Trento](location) is supported
      i'm going to [Prague](location) next week, will you work there?
      what about the city of [Seattle](location)?
      do you support [Italy](location)?
      do u work in [france](location)
      is my city supported?
      is this city covered
      do you work here?
      do you support my town
      is the service available in my area?
      which cities are supported?
      what cities do you support
      which cities do you cover?
      in which cities do you work
      supported cities
      list of cities
      where do you work?
      where are you available
      where can I use this service?
      are you present in [Modena](location)?
      are you in [Frankfurt](location) too?
      do you have [Valencia](location) in your database?
      do you have bike sharing in [Warsaw](location)
      is [Rome](location) supported by this bot
      is [Aosta](location) a supported city
      is [Singapore](location) supported yet?
      is [Cape Town](location) supported
      is [nice](location) supported?
      is [Alessandria](location) served?
      is [Philadelphia](location) included?
      is [Geneva](location) ok for you
      does [Parma](location) work?
      do you support [Pinerolo](location)
      do you support bike sharing in [Lille](location)?
      do you serve [Montreal](location)
      do you provide the service in [Trieste](location)
      can you work in [Shanghai](location)
      will it work if I go to [Cambridge](location)?
      is there any bike sharing near [Biella](location)
      is the city [Savona](location) available?
      tell me the supported cities
      which places do you cover
      how many cities do you support?
      are you working in [kortrijk](location)
      is [Stoke on Trent](location) supported
      is [frankfurt am main](location) available?
      is [San Benedetto del Tronto](location) supported?
      is [Alcala de Henares](location) available
      is [akron](location) available?
      is [aix en provence](location) covered
      what about [utrecht](location)?
      what about [Tucson](location)
      and in [bielefeld](location), does it work?
      do you have bikes in the city of [Getafe](location)?
      do you work in [wigan](location)
      can i use it in [carpi](location)
      where does this service work?
    it: |
      [Torino](location) è supportata?
      [milano](location) è supportata
      [Roma](location) e supportata?
      è supportata [Bologna](location)?
      la città di [Napoli](location) è supportata?
      [Parigi](location) è coperta dal servizio?
      [Cuneo](location) è disponibile?
      supporti [Firenze](location)?
      supporti la città di [Genova](location)
      supportate [new york](location)?
      copri anche [Venezia](location)?
      funzioni a [Padova](location)?
      funziona anche a [Londra](location)
      il servizio funziona a [Reggio Emilia](location)?
      il servizio è attivo a [Palermo](location)?
      sei disponibile a [Bari](location)?
      sei attivo su [verona](location)
      lavori a [Barcellona](location)?
      posso usarti a [Berlino](location)?
      posso usare il servizio a [Trento](location)
      c'è il bike sharing a [Asti](location)?
      esiste un bike sharing a [Cagliari](location)
      hai dati su [Brescia](location)?
      hai informazioni per [Pisa](location)
      conosci [Nizza](location)?
      Saprebbe dirmi se [Bergamo](location) è servita?
      la mia città è supportata?
      funzioni anche qui?
      quali città supporti?
      quali sono le città supportate
      in che città funzioni
      elenco delle città
      dove è attivo il servizio?
      [Alessandria](location) è supportata?
      [Lione](location) è servita?
      è supportata la città di [Aosta](location)?
      supporti [Torino](location)?
      supporti anche [Modena](location)
      funzioni a [Roma](location)?
      sei presente a [Parma](location)?
      c'è il servizio a [Trieste](location)?
      il bike sharing c'è anche a [Savona](location)?
      vai anche a [Amsterdam](location)?
      che città sono disponibili?
      funzioni a [carpi](location)
      funzioni anche ad [abano terme](location)
      funziona a [san benedetto del tronto](location)
      vai bene per [Utrecht](location)?
      [cinisello balsamo](location) è supportata
      [foligno](location) è supportata
      [montecatini terme](location) è coperta?
      e [imola](location) è supportata?
      e [gallarate](location)? è servita?
      è supportata [L'Aquila](location)?
      supporti [francoforte sul meno](location)
      [Imola](location) c'è nella lista?
      copri [Foligno](location)?
      a [Treviso](location) funziona?
      per [Mantova](location) il servizio c'è?

  set_position:
    en: |
      I am in [Rue de France, Nice](location)
      i am in [piazza castello](location)
      I am in [Turin](location)
      i am in [new york](location)
      I am in [via Roma, Torino](location)
      i'm in [corso Peschiera](location)
      I'm in [London](location) now
      im in [milano](location)
      i m in [via Monginevro](location)
      I am at [Porta Susa](location)
      i am at the [politecnico](location)
      I'm at [Times Square](location)
      i'm at [home](location)
      I am at [work](location)
      im at the [train station](location)
      I am near the [Eiffel Tower](location)
      i'm near [piazza Sabotino](location)
      i am close to [Piazza del Duomo, Milan](location)
      I'm next to the [Colosseum](location)
      i am in front of [Palazzo Reale](location)
      I'm on [Oxford Street](location)
      i'm on [5th Avenue, New York](location)
      i am around [Kreuzberg](location)
      now I am in [piazza Vittorio Veneto](location)
      now i'm at [Gare du Nord](location)
      I am currently in [San Francisco](location)
      currently at [Lingotto](location)
      right now i'm near [parco Ruffini](location)
      I'm here in [Barcelona](location)
      we are at [Covent Garden](location)
      i stay in [via Saluzzo](location)
      i am located in [corso Giulio Cesare](location)
      I'm standing outside the [British Museum](location)
      I just arrived at [Milano Centrale](location)
      i moved to [piazza Bodoni](location)
      i have moved, now i'm in [via Po](location)
      my position is [Piazza Statuto](location)
      my location is [Baker Street, London](location)
      my current position is [corso Castelfidardo 39](location)
      my current location is the [university](location)
      set my position to [Porta Nuova](location)
      set my location to [Central Park](location)
      set position [via Garibaldi](location)
      set location in [Paris](location)
      update my position to [piazza Carlina](location)
      change my location to [Rome](location)
      use [Union Square](location) as my position
      position: [largo Orbassano](location)
      location [Mannerheimintie](location)
      hi, I am in [Bologna](location)
      no, i am in [via Mazzini](location)
      no I'm at [Waterloo](location)
      actually I am near [Gran Madre](location)
      sorry, i meant [Porta Palazzo](location)
      no, I meant [piazza Solferino](location)
      no, [campo marzio](location)
      no sorry, [porta romana](location)
      sorry, [king's cross](location)
      sorry, [corso regina](location)
      oops, [san salvario](location)
      oops, at [piazza Bengasi](location)
      in [via Cavour](location)
      at [Piccadilly Circus](location)
      near [piazza Arbarello](location)
      [Piazza San Carlo](location)
      [porta nuova](location)
      [via Nizza](location)
      [corso Duca degli Abruzzi, Torino](location)
      [Trafalgar Square](location)
      [Place de la Concorde](location)
      [Mole Antonelliana](location)
      [Broadway, New York](location)
      [torino](location)
      [Berlin](location)
      [via Montenapoleone, Milano](location)
      [Main Street 12](location)
      i am here
      I'm here
      this is my position
      here is my location
      set my position
      update my location
      i want to change my position
      I want to send you my location
      let me tell you where I am
      I have moved
      my position is wrong
      I live in [Rivoli](location)
      i live near [corso Toscana](location)
      i am in [via Sant'Anselmo](location)
      I am in [corso Duca degli Abruzzi, Turin](location)
      i am in [Piazza del Popolo, Rome](location)
      I am in [Paris](location)
      i am in [Madrid, Spain](location)
      I'm in [Chicago](location)
      i'm in [Cuneo](location)
      I am in [Boulevard Saint-Germain, Paris](location)
      I am at [Euston station](location)
      i am at [parco del valentino](location)
      I am at the [Mauriziano hospital](location)
      i'm at the [mall](location)
      i am at [school](location)
      i'm near [Checkpoint Charlie](location)
      I am near [via Tunisi](location)
      i am now in [largo Racconigi](location)
      i'm actually in [piazza Galimberti](location)
      i'm close to [Lincoln Center](location)
      I find myself near [Ponte Milvio](location)
      I'm by the [river](location)
      I am staying at [Hotel Roma](location)
      my address is [via Belfiore](location)
      my position is [Turin](location)
      the position is [corso Svizzera](location)
      [Park Avenue](location)
      [Regent Street](location)
      [Gare de l'Est](location)
      [piazza castello, torino](location)
      [corso Regina Margherita](location)
      [Politecnico di Torino](location)
      [Central Station](location)
      [via Roma](location)
      [Milan](location)
      [New York](location)
      [Hyde Park](location)
      i'm in [kortrijk](location)
      i'm in [wigan](location)
      im in [carpi](location) now
      i am in [aix en provence](location)
      I am in [Akron](location)
      i'm at [ospedale San Giovanni Bosco](location) right now
      i am in [via Cavour in Florence](location)
      I'm at [stazione di Bologna Centrale](location)
      i am [clapham](location)
      here at [shoreditch](location)
      I'm here: [strada Val Salice](location)
      in [bielefeld](location)
      in [Getafe](location)
      [rue Lepic in Paris](location)
      [Museum of Natural History](location)
      [corso giulio cesare](location)
      [corso umberto primo](location)
      [wandsworth](location)
      [Tucson](location)
      [utrecht](location)
      ok fine, [lambrate](location)
      ok, [piazza Bengasi](location)
      well, near [Vincennes](location) i guess
      yes, [via De Sanctis](location)
      my city is [Utrecht](location)
      assume I am in [Getafe](location)
      i am at the [football stadium](location)
      i'm at [caffè Greco](location)
    it: |
      sono in [piazza Castello](location)
      sono in [via roma](location)
      sono in [corso Peschiera, Torino](location)
      sono a [Torino](location)
      sono a [porta susa](location)
      sono a [casa](location)
      sono al [Politecnico](location)
      sono al [lavoro](location)
      sono alla [stazione centrale](location)
      sono all'[università](location)
      sono vicino a [piazza Sabotino](location)
      sono vicino al [Colosseo](location)
      sono davanti a [Palazzo Reale](location)
      sono in zona [Crocetta](location)
      ora sono in [piazza Vittorio Veneto](location)
      adesso sono a [Milano](location)
      mi trovo in [via Monginevro](location)
      mi trovo a [Roma](location)
      mi trovo presso il [parco Ruffini](location)
      attualmente mi trovo in [corso Giulio Cesare](location)
      sto in [via del Corso](location)
      siamo a [piazza Maggiore](location)
      sono appena arrivato a [Porta Nuova](location)
      mi sono spostata in [piazza Bodoni](location)
      la mia posizione è [piazza Statuto](location)
      imposta la mia posizione a [via Garibaldi](location)
      imposta posizione [Lingotto](location)
      aggiorna la posizione: [piazza Carlina](location)
      ciao, sono a [Bologna](location)
      no, sono in [via Mazzini](location)
      no, intendevo [Porta Palazzo](location)
      no, [porta venezia](location)
      no scusa, [largo Orbassano](location)
      scusa, [santa rita](location)
      scusa, in [via Larga](location)
      in [via Cavour](location)
      vicino a [piazza Arbarello](location)
      [piazza Carignano](location)
      [corso Einaudi](location)
      [via Po 18](location)
      [Parco del Valentino](location)
      [Firenze](location)
      sono qui
      ecco la mia posizione
      voglio cambiare posizione
      aggiorna la mia posizione
      ti mando la posizione
      mi trovo vicino a [corso Svizzera](location)
      mi trovo vicino alla [stazione](location)
      mi trovo a [Napoli](location)
      mi trovo in [piazza Galimberti](location)
      mi trovo al [Lingotto](location)
      mi trovo dalle parti di [via Tunisi](location)
      ora mi trovo in [via Belfiore](location)
      adesso mi trovo a [Cuneo](location)
      io sono in [corso Duca degli Abruzzi](location)
      io sono a [Parigi](location)
      sono in [via Sant'Anselmo](location)
      sono a [Rivoli](location)
      sono vicino a [Porta Palazzo](location)
      sono al [parco del Valentino](location)
      abito in [corso Toscana](location)
      la mia posizione è [Torino](location)
      [via dei Mille](location)
      [piazza della Repubblica](location)
      [Napoli](location)
      sono in [via Cavour a Firenze](location)
      mi trovo in [corso Lodi a Milano](location)
      sono alla [stazione di Bologna Centrale](location)
      sono all'[ospedale San Giovanni Bosco](location)
      sono ad [abano terme](location)
      sono a [foligno](location) adesso
      mi trovo nei pressi della [chiesa di Santa Rita](location)
      sono sul [lungarno Vespucci](location)
      sono agli [Uffizi](location)
      a [gallarate](location)
      alla [reggia di Venaria](location)
      [strada Val Salice](location)
      [borgo panigale](location)
      [Collegno](location)
      va bene, [piazza Bengasi](location)
      ok, in [via De Sanctis](location)
      sono al [caffè Greco](location)
      sono al [museo dell'Ara Pacis](location)
      mi trovo nei dintorni di [Brera](location)
      mi trovo nelle vicinanze del [centro commerciale Bicocca](location)
      sono arrivato in [via Larga](location)
      sono di fronte all'[hotel Excelsior](location)
      la mia posizione è il [cinema Anteo](location)
      al [mercato centrale](location)
      all'[orto botanico](location)

  ask_position:
    en: |
      Locate me
      locate me please
      can you locate me?
      localize me
      geolocate me
      where am I?
      where am i now
      where i am
      wher am i
      where are we
      do you know where I am?
      do you know my position
      do you remember where i am?
      do you have my location?
      tell me where I am
      tell me my position
      can you tell me my location?
      what is my position?
      what's my location
      what is my current position
      which is my position?
      what position do you have for me
      what was my last position?
      where do you think I am
      where was I?
      my position
      my location?
      current position
      position
      show my position
      show me where i am on the map
      give me my position
      get my location
      find me
      find my position
      check my location
      in which city am I?
      what street am i on
      I am lost
      i don't know where i am
      i want to know my position
      what is my location right now
      where am i located
      do you know where i am now?
      can you see my position?
      what's the position you saved
      can you tell where i am
      which location are you using
      locate
      what are my coordinates
      give me my gps position
      do you have my gps?
      i need to know my location
      I'd like to see my position
      pull up where I am
      can you get my position by yourself
      don't you know my position?
    it: |
      dove sono?
      dove sono adesso
      dove mi trovo?
      dove siamo
      sai dove sono?
      sai dove mi trovo
      ti ricordi dove sono?
      dimmi dove sono
      dimmi la mia posizione
      qual è la mia posizione?
      qual e la mia posizione attuale
      che posizione hai?
      conosci la mia posizione
      la mia posizione
      posizione
      mostra la mia posizione
      localizzami
      puoi localizzarmi?
      trovami
      trova la mia posizione
      in che via sono
      mi sono perso
      Sa dirmi dove mi trovo?
      dov'è che sono
      dove sto?
      mi dici dove sono?
      quale posizione conosci
      sai la mia posizione?
      quali sono le mie coordinate
      vedi il mio gps?
      non sai dove sono?
      vorrei sapere la mia posizione

  booking:
    en: |
      Please book me a bike near [Piazza Navona](location)
      book a bike
      book me a bike
      book
      book it
      book that bike for me
      book one please
      booking
      bike booking
      can I book a bike?
      can you book a bike for me
      could you book it?
      i want to book a bike
      I would like to book a bicycle
      i need to book a bike for tomorrow
      is it possible to book a bike?
      how do I book a bike
      make a booking
      reserve a bike
      reserve it
      reserve me one
      can you reserve a bike?
      can i reserve the bike
      i want to reserve a bike
      I'd like to make a reservation
      reservation
      are reservations possible?
      reserve a slot for me
      book a parking slot
      can I reserve a dock
      hold the bike for me
      keep it for me for ten minutes
      can you block a bike for me
      unlock the bike
      can you unlock it?
      how do I unlock a bike
      rent it for me
      i want to pay for the bike
      order a bike
      prenotate a bike
      bok a bike pls
      resrve a bike
      ok book it
      book two bikes at 5 pm
      book an e-bike
      book a bike near [Porta Susa](location)
      book a bike in [turin](location)
      book me a bike at [Victoria Station](location)
      book a bicycle close to [via Po](location) please
      can you book me a bike in [piazza castello](location)?
      I want to book a bike near the [Eiffel Tower](location)
      i would like to book a bike at [corso Francia, Torino](location)
      reserve a bike near [Central Park](location)
      reserve me a bike in [piazza Vittorio](location)
      can I reserve a bike at the [station](location)?
      please reserve a slot near [politecnico](location)
      i need a reservation for a bike in [Milan](location)
      hold a bike for me near [home](location)
      unlock a bike at [Alexanderplatz](location)
      can i make a reservation for a bike
      i want to book one
      book this bike
      please book a bike
      I want you to book a bike
      are you able to book bikes?
      can you reserve one for me?
      book a slot
      book me a bike near [rue Lepic in Paris](location)
      book a bike at [wandsworth](location) pls
      book one near [stazione di Bologna Centrale](location) for me
      reserve a bike in [kortrijk](location) for tonight
      book bike [clapham](location)
    it: |
      prenota una bici
      prenotami una bici
      prenota
      prenotala
      prenotamela per favore
      prenotazione
      voglio prenotare una bici
      vorrei prenotare una bicicletta
      posso prenotare?
      puoi prenotarmi una bici?
      si può prenotare la bici
      è possibile fare una prenotazione?
      come si prenota
      mi prenoti una bici per domani
      riservami una bici
      puoi riservare un posto?
      prenota un parcheggio
      tienimi da parte la bici
      blocca una bici per me
      sblocca la bici
      come la sblocco?
      Potrebbe prenotarmi una bicicletta?
      prenota una bici in [piazza Navona](location)
      prenotami una bici vicino a [Porta Susa](location)
      voglio prenotare una bici a [Torino](location)
      vorrei prenotare una bicicletta al [Politecnico](location)
      puoi prenotare una bici in [via Po](location)?
      riserva una bici vicino alla [stazione](location)
      mi prenoti la bicicletta?
      mi puoi prenotare una bicicletta
      prenota una bicicletta
      prenota la bici
      posso prenotare una bici?
      voglio fare una prenotazione
      prenotami una bici in [via Cavour a Firenze](location)
      prenota una bici alla [stazione di Bologna Centrale](location) per domani

  greeting:
    en: |
      Hi there!
      hi
      hii
      hello
      Hello!
      helo
      hallo
      hellooo
      hey
      hey there
      heyy
      hey you
      hey bot
      hi bot
      hello bot
      hello botcycle
      hi BotCycle!
      hello there
      hi again
      hello again, I'm back
      hi friend
      hey man
      hi guys
      hello my friend
      hello world
      hiya
      howdy
      yo
      hola
      greetings
      good morning
      good afternoon
      good evening
      morning!
      good day to you
      how are you?
      hi, how are you
      hello how are you doing today
      how's it going
      what's up
      sup
      nice to meet you
      hi, I'm Anna
      hello, my name is Luca
      are you there?
      anyone there
      /start
      start
      get started
      👋
      heya
      hi hi
      hello hello
      hey hi
      hi!!!
      hello, bot!
      hi dude
      hello everybody
      hey, what's up?
      good evening bot
      how do you do
      hey, how are you?
      hello :)
      how have you been?
      are you ok?
      you doing alright today?
      is everything fine with you
      how's life
      how is your day going
      how is my favourite bot
      wakey wakey
      bonjour
      good to see you again
      test
      testing
    it: |
      ciao
      Ciao!
      ciaoo
      ciao bot
      ciao botcycle
      ciao a tutti
      ciao amico
      salve
      buongiorno
      buon giorno
      buonasera
      buon pomeriggio
      buondì
      ehi
      ehilà
      ei ciao
      weila
      bella
      come stai?
      come va
      ciao, come stai
      ciao come va?
      tutto bene?
      Buongiorno, come sta?
      piacere di conoscerti
      ciao sono Marta
      eccomi di nuovo
      ci sei?
      c'è nessuno?
      buona sera
      hei
      salve!
      ciao caro
      ehi ciao
      ciao, ci sei?
      prova

  info:
    en: |
      What can you do?
      what can you do for me
      what do you do
      what are you able to do?
      what else can you do
      what can i ask you?
      what can I do here
      what should i say
      what kind of questions can you answer?
      what do you know
      what is this?
      what is this bot for
      what's your purpose?
      what is your job
      what are your features
      what are your capabilities?
      which services do you offer
      what is botcycle?
      what are you?
      who are you
      who r u
      who is this
      who made you?
      who created you
      who is your developer
      what's your name?
      what is your name
      how old are you
      where are you from?
      where do you live
      tell me about yourself
      tell me something about you
      introduce yourself
      describe yourself
      are you a bot?
      are you human
      are you intelligent?
      do you like bikes?
      do you speak italian?
      which languages do you speak
      where does your data come from?
      how do you work?
      how does it work
      how does this work?
      how can you help me?
      how do I use this
      how to use you
      can you help me?
      help
      help me
      help please
      i need help
      /help
      hlep
      info
      information
      I need some information
      give me some info
      more info about you
      about
      menu
      commands
      options
      instructions
      show me some examples
      explain what you do
      i don't understand how to use it
      hi, what can you do?
      hello, who are you?
      wat can u do
      what can you do?!
      what are you for
      what are you doing
      what can you tell me
      what can this chatbot do
      what do you offer me
      tell me what you do
      tell me more
      who am I talking to?
      what are your skills
      what are your functionalities
      which commands are available
      how can I use you?
      what is it about
      can you give me information
      are you a robot
      which topics do you know about?
      what subjects can I ask about
      which company is behind you
      who programmed this bot
      who wrote your software?
      who owns you
      are you an AI?
      is this an artificial intelligence
      am I chatting with a real person or a machine
      what should I call you
      what's the name of this assistant
      i don't understand
      what do you know about bike sharing?
    it: |
      cosa sai fare?
      cosa puoi fare
      che cosa fai?
      che sai fare
      cosa puoi fare per me?
      cosa posso chiederti
      cosa devo scrivere?
      a cosa servi?
      a che serve questo bot
      quali sono le tue funzioni
      chi sei?
      chi sei tu
      cosa sei
      come ti chiami?
      qual è il tuo nome
      chi ti ha creato?
      quanti anni hai
      parlami di te
      presentati
      sei un bot?
      sei una persona?
      parli inglese?
      da dove prendi i dati
      come funzioni?
      come funziona
      come si usa?
      come puoi aiutarmi
      puoi aiutarmi?
      aiuto
      aiutami
      ho bisogno di aiuto
      informazioni
      vorrei delle informazioni
      istruzioni
      fammi qualche esempio
      ciao, cosa sai fare?
      Che cosa può fare?
      Lei chi è?
      cosa sai fare tu
      che cosa puoi fare?
      che cosa sei?
      cosa posso fare
      cosa sai
      che servizi offri?
      chi sei e cosa fai
      dimmi cosa sai fare
      non ho capito cosa fai
      non ho capito

  end_discussion:
    en: |
      Ok
      okay
      ok!
      okk
      k
      ok ok
      oki
      ok then
      ok good
      ok great
      ok perfect
      ok cool
      ok got it
      oh ok
      ah ok
      alright
      all right
      fine
      that's fine
      good
      very good
      great
      perfect
      cool
      nice
      awesome
      excellent
      wonderful
      wow
      well done
      good job
      sounds good
      got it
      i see
      understood
      I understand
      right
      sure
      of course
      yes
      yeah
      yep
      yes please
      no
      nope
      no thanks
      not now
      nothing
      nothing else
      no problem
      never mind
      doesn't matter
      that's all
      that's it
      enough
      done
      i'm done
      stop
      exit
      bye
      bye bye
      byee
      goodbye
      good bye bot
      ok bye
      see you
      see you later
      see ya soon
      talk to you later
      good night
      have a nice day
      take care
      i have to go now
      later
      haha
      lol
      :)
      okey dokey
      ok fine
      ok, nice
      ok, see you later
      okay, bye
      very well
      amazing
      fantastic
      super
      brilliant
      that's great
      it's ok
      good to know
      nice one
      ah
      oh
      mmm ok
      indeed
      not really
      no, that's all
      bye for now
      bye bot
      cya
      goodnight
      see you tomorrow
      have a good evening
      nice talking to you
      it was a pleasure to chat, bye
      good chatting with you
      I enjoyed our conversation
      that was fun, speak soon
      we'll speak again later
      I must be going
      gotta go
      i'm off now
      go easy, mate
      so long
      farewell
      ok i'm going there
      ok I'll take it
      alright, on my way
      yes that's right
      yes, absolutely
      true
      mm hmm
      good bot
      sorry
      oops, my mistake
      I need nothing else
      what a pity
      okay okay
    it: |
      va bene
      vabbè
      ok va bene
      ok perfetto
      ok capito
      okay bene
      bene
      molto bene
      benissimo
      perfetto
      ottimo
      fantastico
      grande
      bravo
      figo
      capito
      ho capito
      d'accordo
      certo
      esatto
      sì
      si
      sì certo
      no grazie
      non ora
      niente
      nient'altro
      non importa
      fa niente
      basta così
      a posto
      è tutto
      fine
      arrivederci
      arrivederla
      addio
      ciao ciao
      a presto
      a dopo
      ci vediamo
      alla prossima
      buona giornata
      buonanotte
      devo scappare
      ahah
      ci sentiamo dopo
      a domani
      buona serata a te
      ok va benissimo
      bene bene
      ok ciao
      chiaro
      bello
      ok d'accordo
      è stato un piacere
      bello parlare con te, ciao
      devo andare
      ok ci vado subito
      va bene, la prendo
      sì, esatto
      scusa

  thank:
    en: |
      Thank you!
      thanks
      thank you
      thank u
      thanks!
      thx
      tnx
      ty
      thanx
      thnaks
      tank you
      thanks a lot
      thank you very much
      thank you so much
      many thanks
      thanks a million
      thanks bot
      thank you botcycle
      thanks man
      thanks my friend
      ok thanks
      ok, thank you
      okay thx
      great, thanks
      perfect thank you
      cool thanks
      nice, thank you!
      good, thanks
      yes thanks
      thanks anyway
      thanks again
      thanks for the help
      thank you for your help
      thanks for the information
      thanks, bye
      thank you, that was useful
      you were very helpful
      that's very kind of you
      much appreciated
      i appreciate it
      cheers
      I'm grateful
      you're the best
      thanks a ton
      thank you!!
      thank you again
      thank you my friend
      thanks :)
      thanks dude
      ok thanks a lot
      very good, thank you
      awesome, thanks
      thanks, see you
      I owe you one
      you've been a great help
      that was a good answer, thanks
      you're a star
      obliged to you
    it: |
      grazie
      Grazie!
      grazie mille
      grazie tante
      molte grazie
      tante grazie
      grz
      grazzie
      ti ringrazio
      La ringrazio
      ti ringrazio molto
      ok grazie
      va bene grazie
      perfetto, grazie
      ottimo grazie mille
      sì grazie
      grazie bot
      grazie dell'aiuto
      grazie per le informazioni
      grazie lo stesso
      grazie ancora
      grazie, ciao
      gentilissimo
      molto gentile
      sei stato utilissimo
      grazie molte
      grazie davvero
      ok, grazie mille
      grazie amico

  another:
    en: |
      another one
      another
      another one please
      show me another
      give me another one
      another station
      a different station
      a different one
      any other?
      any other stations
      is there another one?
      other options
      something else nearby
      an alternative
      the next one
      next
      next closest
      second nearest one
      one more
      not that one
      not this station, another
      that one is too far
      that bike is broken, give me a different one
      it's empty, try another
      what else is there
    it: |
      un'altra
      un altro
      un altra per favore
      dammene un'altra
      mostrami un'altra stazione
      un'altra stazione
      una diversa
      ce n'è un'altra?
      altre stazioni?
      altre opzioni
      un'alternativa
      la prossima
      la successiva
      non quella
      quella è troppo lontana
      è vuota, provane un'altra
      quella bici è rotta, un'altra

  weather:
    en: |
      will it rain?
      is it going to rain
      is it raining
      will it rain in the next hour
      any rain coming?
      what's the weather like
      how is the weather
      weather
      weather forecast
      do I need an umbrella
      should i take a raincoat
      will I get wet
      is it dry outside
      is it snowing?
      will it rain in [Turin](location)?
      weather in [Paris](location)
      is it raining at [Porta Susa](location)
      what is the weather near [work](location)
    it: |
      piove?
      pioverà?
      sta per piovere
      è prevista pioggia?
      pioverà nella prossima ora
      che tempo fa
      com'è il tempo?
      meteo
      previsioni del tempo
      mi serve l'ombrello?
      mi bagnerò
      nevica?
      piove a [Torino](location)?
      che tempo fa in [piazza Castello](location)
      meteo a [Milano](location)

  complaint:
    en: |
      that's wrong
      this is wrong
      wrong answer
      that is not what I asked
      not helpful
      that didn't help
      this is useless
      you are useless
      you're stupid
      stupid bot
      you suck
      you don't understand me
      you don't understand anything
      bad answer
      terrible
      that's rubbish
      this doesn't work
      i'm not happy with this
      there were no bikes there
      your information was wrong
      damn it
    it: |
      è sbagliato
      hai sbagliato
      risposta sbagliata
      non è quello che ho chiesto
      non mi sei stato d'aiuto
      sei inutile
      sei stupido
      non capisci niente
      non hai capito
      che schifo
      pessimo
      non funziona
      lì non c'erano bici
      non sono soddisfatto

  for_operator:
    en: |
      the tyre is flat
      the brakes on this bike are broken
      my chain came off
      I want to report a damaged bike
      the bike is stuck in the dock
      the lock does not open
      my bike was stolen
      I had an accident
      how can I pay for the ride
      I was charged twice
      I want a refund
      how do I get a subscription
      my card is not accepted
      are helmets required
      is there an age limit
      can I carry a passenger
      let me speak to a real person
      I need to talk to a human operator
      the station won't unlock the bike
      what is the number of customer service
    it: |
      ho bucato una gomma
      i freni di questa bici sono rotti
      è caduta la catena
      voglio segnalare una bici danneggiata
      la bici è incastrata nella colonnina
      il lucchetto non si apre
      mi hanno rubato la bici
      ho avuto un incidente
      come si paga la corsa
      mi hanno addebitato due volte
      come faccio l'abbonamento
      la tessera non viene accettata
      il casco è obbligatorio?
      voglio parlare con un operatore
      qual è il numero dell'assistenza
  be_brief:
    en: |
      be brief
      keep it short
      shorter answers please
      short replies
      just the facts
      get to the point
      straight to the point
      you talk too much
      too much text
      less talk
      no small talk
      cut the chatter
      stop chatting
      I'm in a hurry
      i am late
      hurry up
      I have no time
      make it quick
      be concise
      use fewer words
    it: |
      sii breve
      sia breve per favore
      risposte brevi
      risposte più corte
      vai al punto
      vieni al sodo
      solo l'essenziale
      parli troppo
      meno chiacchiere
      basta chiacchiere
      ho fretta
      sono di corsa
      sono in ritardo
      sbrigati
      non ho tempo

  be_chatty:
    en: |
      let's chat
      let's talk
      let's have a chat
      can we chat a bit?
      i want to chat with you
      talk to me
      be more talkative
      be chatty
      you can talk more
      longer answers please
      don't be so dry
      i have time to talk now
      I'm not in a hurry any more
      keep me company
      i'm bored
      fancy a chat?
    it: |
      chiacchieriamo
      facciamo due chiacchiere
      parliamo un po'
      ti va di parlare?
      ho voglia di chiacchierare
      parla con me
      puoi parlare di più
      sii più loquace
      risposte più lunghe
      non ho più fretta
      adesso ho tempo
      fammi compagnia
      mi annoio

out_of_scope:
  en: |
    order a pizza
    i want a pizza
    call me a taxi
    book a hotel room
    book a table for two
    book a flight to Paris
    when is the next train
    what time does the bus leave
    i want to buy a car
    where can I buy shoes
    what time is it
    what day is it today
    play some music
    who won the match
    what is the capital of Peru
    what's the capital of Norway
    how many people live in Madrid
    what is the population of Canada
    what's the time in Chicago
    what language do they speak in Brazil
    who is the mayor of London
    who is the president
    how much is 2 plus 2
    translate this into german
    set an alarm
    send an email to my boss
    my cat is sick
    i like turtles
    asdfgh
    qwerty uiop
  it: |
    ordina una pizza
    chiamami un taxi
    prenota un albergo
    prenota un tavolo per due
    a che ora parte il treno
    voglio comprare una macchina
    che ore sono
    metti un po' di musica
    chi ha vinto la partita
    qual è la capitale del Perù
    qual è la capitale della Norvegia
    quanti abitanti ha Madrid
    che ore sono a Chicago
    chi è il sindaco di Roma
    quanto fa 2 più 2
    il mio gatto sta male
