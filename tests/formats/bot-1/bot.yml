# A sample of the bot format 1. Its sentences are model-written.
format: 1
name: ferry
language: [en, it]
encoder: none
time_zone: Europe/Rome
include: [sentences.yml]
variables: {fare: 4}
entities:
  island: {Capri: [], Elba: [the iron island]}
patterns:
  ticket: 'F-\d{4}'
responses:
  timetable: {en: Ferries leave on the hour., it: I traghetti partono ogni ora.}
welcome: I am the ferry's automated assistant.
dialog:
  - intent: book
    ask:
      island: {prompt: "Which island?", buttons: [Capri, Elba]}
      seats: {type: number, prompt: "How many seats?", valid: seats <= 9, invalid: Nine at most.}
    confirm: "{{ seats }} to {{ island }}?"
    do: book
    say: "That is {{ seats * fare }} euros."
  - intent: timetable
    say: {use: timetable}
  - name: status
    when: entities.ticket
    say: "{{ entities.ticket }} is valid. Last trip: {{ memory.island or 'none' }}."
    then:
      - {name: resend, when: mentions("email"), jump: sent}
  - {name: sent, when: false, say: Sent.}
  - {name: puzzled, fallback: true, say: I only know about ferries.}
