# yaml-language-server: $schema=.schema/bot.json
# Made from the sheet. Edit that and import it again, or edit bot.yml.

intents:
  can_i_bring_my_dog: |
    Can I bring my dog?
  is_there_a_bar_on_board: |
    Is there a bar on board?

dialog:
  - name: not sure
    when: intent and confidence < sure_at
    say:
      use: did_you_mean
    suggest: 3

  - intent: can_i_bring_my_dog
    label: Can I bring my dog?
    say: Yes, on a lead.

  - intent: is_there_a_bar_on_board
    label: Is there a bar on board?
    say: On the upper deck.
