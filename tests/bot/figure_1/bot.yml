# The graph of Figure 1 in Herzig et al. 2019, from the text of section 2. The text names neither the fifth
# top-level node nor the nodes around the echo test. All sentences here are model-written.
intents:
  make_a_payment: |
    I want to pay my bill
    how can I make a payment
    do you take credit cards
  account_operation: |
    change my account settings
    I forgot my password
    update my profile
  store_information: |
    where is the nearest shop
    what is your address
    which branch is near me
    when are you open
  technical_problem: |
    my headphones have no sound
    there is a problem with my hard disk
    the battery does not work
    I have trouble with a device
  goodbye: |
    goodbye
    that is all for today
  affirm: |
    yes
    yes it is
    yes, I did that already
    sure, it works
  deny: |
    no
    no it is not
    still nothing
out_of_scope: |  # The paper's bot knows nothing of repairs in person.
  I would rather bring it to a technician
  I will come by and have someone look at it
entities:
  device: {headset: [headphones], hard disk: [], battery: []}
  connection: [wired, wireless]

disclose: false
welcome: Hello, this is Eva.
dialog:
  - {intent: make_a_payment, say: Pay on our site.}
  - {intent: account_operation, say: Open your settings.}
  - {intent: store_information, say: Our stores are on the map.}
  - intent: technical_problem
    wait: false
    then:
      - name: headset_problem
        when: slots.device == "headset"
        say: Which model?
        then:
          - name: wired_model
            when: slots.connection == "wired"
            say: Is it plugged in?
            then:
              - name: echo_test
                intent: affirm
                say: Run the echo test.
                then:
                  - {name: echo_failed, intent: deny, say: We will replace it.}
          - name: wireless_model
            when: slots.connection == "wireless"
            say: Is it charged?
            then:
              - {name: charge_headset, intent: deny, say: Charge it.}
              - {name: to_echo_test, intent: affirm, jump: echo_test}
      - {name: hd_problem, when: slots.device == "hard disk", say: Stop using it.}
      - {name: battery_problem, when: slots.device == "battery", say: Charge it overnight.}
  - {intent: goodbye, say: Goodbye.}
  - {name: anything_else, fallback: true, say: I cannot help with that yet.}
