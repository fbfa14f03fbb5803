# Model-written conversations. Actions are not called unless `dimmi test` gets --live.
tests:
  - name: says what it knows
    memory:
      places: {home: {called: home, name: Via Po 20, point: [45.068, 7.69]}}
      settings: {electric: true}
    turns:
      - user: what have you got stored on me?
        bot: [Via Po 20, e-bikes first]

  - name: asks before it forgets
    turns:
      - user: erase all my data
        bot: It cannot be undone
      - user: "no"
        bot: I have erased nothing
      - user: dimenticati tutto di me
        bot: Non si può annullare
      - user: sì
        bot: Non so più nulla
