# A help desk for an electronics shop. Talk to it with: dimmi chat <this folder>
# It is named after its folder. Its sentences are model-written; replace them with your users' own.
language: en
include: [intents.yml]
idle: {minutes: 60, carry_over: [name]}  # After an hour's silence, start afresh but remember the name.
escalation: {after: 3, jump: ask_for_person}  # After three messages in a row that were not understood.

entities:
  device:
    headset: [headsets, headphones, earbuds, earphones]
    hard disk: [hard drive, disk, drive, hdd, ssd]
    battery: [batteries, power bank, charger]
  connection:
    wired: [cable, cord, usb, plug-in, jack]
    wireless: [bluetooth, cordless]
patterns:
  order: '[A-Z]\d{5}'

welcome: Hi, I am Eva, an automated assistant. I help with repairs, orders, payments and our stores.

dialog:
  - intent: make_a_payment
    say: You can pay by **card** or by **bank transfer** at shop.example/pay.
    buttons: [{label: Pay now, url: "https://shop.example/pay"}]

  - intent: account_operation
    say: What would you like to do with your account?
    buttons:
      - {label: Reset my password, intent: reset_password}
      - {label: Close it, intent: close_account}
    then:
      - {name: chose_reset, intent: reset_password, jump: reset_password}
      - {name: chose_close, intent: close_account, jump: close_account}

  - intent: store_information
    say: Our stores open Monday to Saturday, from 9:00 to 19:00. Find the nearest at shop.example/stores.

  - intent: technical_problem
    wait: false  # Try the children on this same message.
    then:
      - name: headset_problem
        when: slots.device == "headset"
        say: Which model are you using?
        buttons: [Wired, Wireless]
        then:
          - name: wired_model
            when: slots.connection == "wired"
            say: Push the plug all the way in, and try another port. Can you hear anything now?
            then:
              - {name: plug_helped, intent: affirm, jump: solved}
              - name: echo_test
                intent: deny
                say: Please run the echo test at shop.example/echo. Did you hear your own voice?
                then:
                  - {name: solved, intent: affirm, say: "Good, then it is working."}
                  - {name: echo_failed, intent: deny, jump: offer_repair}
          - name: wireless_model
            when: slots.connection == "wireless"
            say: Is the headset charged?
            then:
              - name: charge_headset
                intent: deny
                say: Charge it for half an hour and switch it on again. Does it work now?
                then:
                  - {name: charging_helped, intent: affirm, jump: solved}
                  - {name: charging_failed, intent: deny, jump: echo_test}
              - {name: already_charged, intent: affirm, jump: echo_test}
      - name: hd_problem
        when: slots.device == "hard disk"
        say: Stop using the disk, so that no more of your files are lost.
        jump: offer_repair
      - name: battery_problem
        when: slots.device == "battery"
        say: Let the battery run flat, then charge it overnight. If it is swollen, unplug it now.
        jump: offer_repair
      - name: which_device
        say: Which device is giving you trouble?
        buttons: [Headset, Hard disk, Battery]
        then:
          - {name: named_device, when: entities.device, jump: technical_problem}
          - {name: other_device, intent: [technical_problem, deny], jump: offer_repair}

  - intent: book_repair
    ask:  # A form: it asks only for what the user has not said.
      day:
        type: date
        prompt: Which day suits you?
      name:
        prompt: What name shall I book it under?
        valid: not (says('yes') or says('no'))  # A question with no type takes any words.
        invalid: I need a name for the booking.
        keep: true
    do: reserve  # A function in actions.py.
    wait: false
    then:
      - name: booked
        when: ticket
        say: "Booked for {{ day | date('EEEE d MMMM') }}, {{ name }}. Your ticket is {{ ticket }}."
      - name: day_refused
        say: "Sorry, {{ refusal }}."
        jump: book_repair

  - name: offer_repair
    when: false  # Reached only by jumps.
    say: Shall I book a repair?
    buttons:
      - {label: "Yes", intent: affirm}
      - {label: "No", intent: deny}
    then:
      - {name: repair_wanted, intent: affirm, jump: book_repair}
      - {name: repair_declined, intent: deny, say: All right. Write again if you change your mind.}

  - intent: order_status
    ask:
      order: What is your order number? It is a letter and five digits, like A10234.
    do: find_order
    cases:  # The first that fits.
      - {when: status, say: "Order {{ order }} {{ status }}."}
      - {say: "I cannot find order {{ order }}."}

  - intent: return_item
    ask:
      device:
        prompt: What would you like to send back?
        retry: I can take back a headset, a hard disk or a battery. Which is it?
        buttons: [Headset, Hard disk, Battery]
      count:
        type: number
        prompt: How many?
        valid: count in [1, 2, 3, 4, 5]
        invalid: One parcel holds from 1 to 5.
    confirm: "Shall I start a return of {{ count }} × {{ device }}?"  # Yes, no, or "no, three".
    say: Print your label at shop.example/returns, and post the parcel within 14 days.

  - intent: reset_password
    say: Go to shop.example/reset, and we will e-mail you a link.

  - intent: close_account
    say: You can close your account under Settings, then Privacy. We erase your data within 30 days.

  - intent: ask_for_person
    say:
      text: I am an automated assistant. To reach a person, write to help@shop.example.
      handoff: true  # A help desk that shows this chat can take it over here.

  - intent: greet
    say:
      - {when: name, text: "Welcome back, {{ name }}."}
      - Hello! What can I do for you?

  - intent: thanks
    say: {cycle: [You are welcome., Any time., Glad to help.]}

  - intent: goodbye
    say: Goodbye, and have a good day.

  - name: acknowledged  # A bare "ok" or "no" that answers no question.
    when: says('yes') or says('no')
    digress_in: never
    say: All right. I am here if you need anything else.

  - name: anything_else
    fallback: true
    say: Sorry, I did not understand that. Could you say it another way?
    buttons:
      - {label: Something is broken, intent: technical_problem}
      - {label: Track an order, intent: order_status}
      - {label: Talk to a person, intent: ask_for_person}
