intents:
  book:
    en: |
      book a ferry to Capri
      a ferry ticket to Elba please
      I want to book a crossing
    it: |
      prenota un traghetto per Capri
      vorrei un biglietto
  timetable:
    en: |
      when do ferries leave
      show me the timetable
      departure board
    it: |
      quando partono i traghetti
      quali sono gli orari
out_of_scope: |
  can I rent a car
