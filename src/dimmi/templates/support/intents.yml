# One example a line. [words](slot) marks a value.
intents:
  technical_problem: |
    my [headset](device) has no sound
    the [battery](device) is dead after an hour
    something is wrong with my [hard drive](device)
    I have a problem with my [headphones](device)
    the microphone of my [earbuds](device) does not work
    my [disk](device) makes a clicking noise
    the [power bank](device) will not charge
    I am having trouble with the [ssd](device) that I bought
    it stopped working
    my device is broken
    I need technical help
    there is an issue with a product of yours
    it does not turn on any more
  book_repair: |
    can I bring it in [tomorrow](day)
    I want to book a repair
    book an appointment with a technician for [Friday](day)
    schedule a repair for [next Monday](day)
    I need a repair appointment
    when can you fix it for me
    I would rather bring it to a technician
    please reserve a slot at the workshop
    can I drop it off on [12 March](day)
  order_status: |
    where is my order
    has order [A10234](order) shipped
    track my package
    when will my parcel arrive
    what is the status of [B55120](order)
    my delivery is late
    I still have not received what I ordered
  make_a_payment: |
    I want to pay my bill
    how can I make a payment
    do you take credit cards
    where do I pay the invoice
    can I pay by bank transfer
    which payment methods do you accept
  account_operation: |
    I need help with my account
    change my account settings
    manage my profile
    a question about my account
    account options
  reset_password: |
    I forgot my password
    reset my password
    I cannot log in
    how do I change my password
    I am locked out of my account
  close_account: |
    close my account
    I want to delete my account
    remove my profile and my data
    how do I unregister for good
  store_information: |
    where is your nearest store
    when do you open
    what are your opening hours
    are you open on Sunday
    is there a shop near me
    what is the address of the store
    what time do you close
    which branch is closest to me
  return_item: |
    I want to return something
    can I send this back
    I would like to return my [headset](device)
    how do I get a refund
    I need to send back [two](count) [batteries](device)
    start a return
    I bought the wrong [hard disk](device) and want my money back
  ask_for_person: |
    I want to talk to a person
    get me a human
    can I speak to an agent
    I need a real person to help me
    let me talk to your staff
    put me through to customer service
    I want to cancel my order
    cancel my repair appointment
    when will I get my refund
    I am still waiting for my money
  greet: |
    hello
    hi there
    good morning
    hey
    good evening
    what can you help me with
    help
  thanks: |
    thank you
    thanks a lot
    great, thanks
    that helped, cheers
  goodbye: |
    goodbye
    bye
    see you later
    that is all for today
  affirm: |
    yes
    yes it is
    yeah, it does
    sure
    yes please
    ok, go ahead
    yep, it works now
    correct
  deny: |
    no
    no it is not
    nope
    no thanks
    not really
    still nothing
    no, it did not help
    I don't think so

# Sentences to turn away, although they resemble those above.
out_of_scope: |
  book me a flight
  which books do you recommend
  I want to order a pizza
  my car is broken
  what does delivery cost
