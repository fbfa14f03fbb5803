# Takes pizza orders: a form with a check, a total and a confirmation, with no Python. Its sentences are model-written.
language: en

intents:
  order_pizza: |
    I would like to order a pizza
    can I get [two](count) [large](size) [margheritas](pizza)
    [one](count) [small](size) [pepperoni](pizza) please
    I want a [medium](size) [mushroom](pizza) pizza
    send me [3](count) [vegetarian](pizza) pizzas
    I am hungry, let me order something
    place an order for delivery
    a [marinara](pizza) for me
  menu: |
    what is on the menu
    which pizzas do you have
    may I see the menu
    what toppings are there
    what have you got
    how much does a pizza cost
  allergens: |
    do you have gluten free dough
    is there anything vegan
    I am allergic to nuts
    does it contain lactose
  delivery_time: |
    how long does delivery take
    when will my pizza arrive
    my food is late
    where is the rider
    do you do home delivery
  opening_hours: |
    when are you open
    what time do you close tonight
    are you open for lunch
    opening hours
  greet: |
    hello
    hi
    good evening
    hey there
    what can you help me with
  thanks: |
    thanks
    thank you, bye
    perfect, thanks a lot
  affirm: |
    yes
    yes please
    that is right
    sure, go ahead
    ok
  deny: |
    no
    no, that is wrong
    nope
    not quite

out_of_scope: |
  do you take credit cards
  I will collect it myself
  I want to cancel my order

entities:
  pizza:
    margherita: [margheritas, margarita, margaritas, plain cheese]
    marinara: [marinaras]
    pepperoni: [diavola, salami]
    mushroom: [mushrooms, funghi]
    vegetarian: [veggie, vegetable]
  size:
    small: [little, smallest]
    medium: [regular, normal]
    large: [big, biggest, xl, family]

variables:
  prices: {small: 7, medium: 9, large: 12}

welcome: Hello, this is the automated assistant of Forno Rosso. I take orders and answer questions.

dialog:
  - intent: order_pizza
    ask:
      pizza:
        prompt: Which pizza would you like?
        retry: We bake only these five. Which would you like?
        buttons: [Margherita, Marinara, Pepperoni, Mushroom, Vegetarian]
        found:
          - when: values_of('pizza') | unique | length > 1 and not mentions('not', 'no', 'instead', 'sorry', 'actually')
            say: "I take one kind at a time, so let us start with the {{ pizza }}."
      size:
        prompt: What size?
        buttons: [Small, Medium, Large]
      count:
        type: number
        prompt: How many?
        valid: 1 <= count <= 20 and count % 1 == 0
        invalid: I can take from 1 to 20 whole pizzas.
    confirm: "{{ count }} {{ size }} {{ pizza }} for {{ count * prices[size] }} euros. Shall I place the order?"
    wait: false
    then:
      - name: delivery
        ask:
          address:
            prompt: Where shall we bring it?
            valid: not (says('yes') or says('no'))  # A question with no type takes any words.
            invalid: I need a street and a number.
            keep: true
        say: "Thank you. It will be at {{ address }} in about 30 minutes."
  - intent: menu
    say: >
      We bake margherita, marinara, pepperoni, mushroom and vegetarian pizzas:
      small for {{ prices.small }} euros, medium for {{ prices.medium }} and large for {{ prices.large }}.
  - intent: allergens
    say: The marinara is vegan. All our dough has gluten, and we use no nuts.
  - intent: delivery_time
    say: Delivery takes about 30 minutes.
  - intent: opening_hours
    say: We are open every day from 12:00 to 23:00.
  - intent: greet
    say: [{random: [Hello!, Hi there!]}, "Would you like to order?"]
    then:
      - {name: wants_to_order, intent: affirm, jump: order_pizza}
      - {name: only_looking, intent: deny, say: No problem. Ask me anything about the menu.}
  - intent: thanks
    say: Enjoy your meal!
  - name: acknowledged  # A bare "ok" or "no" that answers no question.
    when: says('yes') or says('no')
    digress_in: never
    say: All right. I am here if you need anything else.
  - name: anything_else
    fallback: true
    say: Sorry, I did not get that. I can take an order or show you the menu.
