tests:
  - name: a crossing is booked
    turns:
      - {user: book a ferry, intent: book, bot: "Which island?"}
      - {button: Elba, bot: "How many seats?"}
      - {user: "3", intent: null, entities: {number: 3}, expect: {replies: ["3 to Elba?"]}}
      - user: "yes"
        intent: null
        results: {book: {map: none}}
        expect: {actions: [book], variables: {seats: 3}, replies: [That is 12 euros.]}
