# A bank's assistant on sample data: two roles of one entity, and money. Its sentences are model-written.
language: en

intents:
  balance: |
    what is my balance
    how much money do I have
    show the balance of my [savings](account) account
    how much is left in [checking](account)
    am I overdrawn
  transfer: |
    I want to transfer money
    move [50 euros](amount) from [checking](source) to [savings](target)
    transfer [€200](amount) to my [current account](target)
    send [20 euros](amount) to [savings](target) from [checking](source)
    put [100 euros](amount) into [savings](target)
    take [75 euros](amount) out of [savings](source)
    make a transfer from my [deposit account](source)
    move funds between my accounts
    move some money to [savings](target)
    send it all to [checking](target)
  lost_card: |
    I lost my card
    my credit card was stolen
    block my card
    someone is using my card
    I cannot find my debit card
  fees: |
    what are your fees
    how much does a withdrawal abroad cost
    why was I charged a commission
    is the account free
  branch: |
    where is the nearest branch
    is there a cash machine nearby
    when does the bank open
    I need an ATM
    I want to speak to a person
  greet: |
    hello
    hi
    good morning
    what can you help me with
  thanks: |
    thanks
    thank you very much
    great, bye
  affirm: |
    yes
    yes, do it
    ok
    please do
    confirm
    yes, block it
    yes, move it
    sure, go ahead
  deny: |
    no
    no, leave it
    not now
    do not do that
    never mind, I have found it
    wait, that was a mistake

# Hesitation must not pass for a yes.
out_of_scope: |
  hmm
  let me think
  I am not sure
  maybe

entities:
  account:
    checking: [current account, current]
    savings: [deposit account, saving]
slots:
  source: account
  target: account
  amount: money

variables:
  balances: {checking: 1240, savings: 5300}

welcome: Welcome to Harbour Bank. I am an automated assistant, and the accounts here are sample data.

dialog:
  - intent: balance
    ask:
      account: {prompt: "Which account?", buttons: [Checking, Savings]}
    say: "Your {{ account }} account holds {{ balances[account] }} euros."
  - intent: transfer
    ask:
      source: {prompt: "From which account?", buttons: [Checking, Savings]}
      target: {prompt: "To which account?", buttons: [Checking, Savings]}
      amount:
        prompt: How much?
        valid: not text | has_pattern('(?i)[$£]|dollar|pound|usd|gbp')
        invalid: These accounts are in euros.
    wait: false
    then:
      - name: same_account
        when: source == target
        say: Those are the same account, so there is nothing to move.
      - name: too_much
        when: amount <= 0 or amount > balances[source]
        say: "I can move up to {{ balances[source] }} euros from {{ source }}."
      - name: confirm_transfer
        say: "Move {{ amount }} euros from {{ source }} to {{ target }}?"
        buttons:
          - {label: "Yes", intent: affirm}
          - {label: "No", intent: deny}
        then:
          - name: transferred
            intent: affirm
            when: confidence >= 0.8  # A guess must not move money.
            set:
              balances: "{{ {source: balances[source] - amount, target: balances[target] + amount} }}"
            say: "Done. Your {{ target }} account now holds {{ balances[target] }} euros."
          - {name: not_transferred, intent: deny, say: I have moved nothing.}
  - intent: lost_card
    say: Shall I block your card now?
    buttons:
      - {label: "Yes", intent: affirm}
      - {label: "No", intent: deny}
    then:
      - name: card_blocked
        intent: affirm
        when: confidence >= 0.8
        say: Your card is blocked. A new one will arrive in five days.
      - {name: card_kept, intent: deny, say: I have left it active.}
  - intent: fees
    digress_in: returns  # A question that this interrupts is asked again.
    say: The account is free. A withdrawal abroad costs 2 euros.
  - intent: branch
    digress_in: returns
    say: Our branches open on weekdays from 8:30 to 16:00. The map is at bank.example/branches.
  - intent: greet
    say: Hello. I can show a balance, make a transfer or block a card.
  - intent: thanks
    say: You are welcome.
  - name: acknowledged
    when: says('yes') or says('no')
    digress_in: never
    say: All right. I am here if you need anything else.
  - name: anything_else
    fallback: true
    say: I am sorry, I cannot help with that. Ask me about balances, transfers or cards.
