# The smallest kind of bot: questions and answers, one level deep. Its sentences are model-written.
language: en

intents:
  opening_hours: |
    when is the library open
    are you open at the weekend
    what time do you close
  join: |
    how do I get a library card
    I want to become a member
    does it cost anything to sign up
  renew: |
    can I renew a book
    I need to keep my loan for longer
    extend my due date
  fines: |
    how much is the late fee
    my book is overdue
    what happens if I return it late
  reserve_book: |
    can I reserve a book
    the novel that I want is out on loan
    put a title on hold for me
    do you have Moby Dick
    I am looking for a book by Jane Austen
  study_room: |
    I need a quiet place to study
    can I book a study room
    do you have desks with wifi
  greet: |
    hello
    hi
    good afternoon
    what can you help me with
  thanks: |
    thanks
    thank you, goodbye
    that is helpful
    ok
    bye

out_of_scope: |
  what is your address
  I have lost my library card
  I lost a book that I borrowed

welcome: Hello, I am the town library's automated assistant.

dialog:
  - intent: opening_hours
    say: We open Tuesday to Saturday, from 10:00 to 18:00.
  - intent: join
    say: Membership is free. Bring proof of your address to the front desk.
  - intent: renew
    say: You can renew a loan twice at library.example/loans, unless someone has reserved it.
  - intent: fines
    say: A late book costs 10 cents a day, up to 5 euros.
  - intent: reserve_book
    say: Find the title at library.example/catalogue and choose Reserve. We write to you when it is in.
  - intent: study_room
    say: The study rooms are on the first floor and have wifi. Book one at the front desk.
  - intent: greet
    say: Hello! Ask me about loans, membership or opening hours.
  - intent: thanks
    say: Happy reading!
  - name: anything_else
    fallback: true
    say: Sorry, I do not know that one. The front desk can help.
