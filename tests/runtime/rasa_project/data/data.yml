nlu:
  - {intent: greet, examples: [hello, hi there, good morning]}
  - {intent: book, examples: [book a table, I need a table for 3, reserve a table for 9]}
  - {intent: inform, examples: ["4", we are 12, by the window, at the bar]}
  - {intent: pay, examples: [pay $20 tomorrow at 8 pm, send 5 euros, pay it within 2 hours]}
  - {intent: coupon, examples: [save10, coupon winter5]}
  - {intent: stock, examples: [is the cake in stock, do you have any cake left]}
  - {intent: crash, examples: [break something, raise an error]}
  - {intent: lead, examples: [lead me on, speak for me]}
  - {intent: remind, examples: [remind me of my tea, drop the reminder]}
  - {intent: faq/hours, examples: [when do you open, what are your opening hours]}
  - {intent: faq/parking, examples: [where can I park, is there a car park]}
  - intent: travel
    examples: |
      - a taxi from [Rome]{"entity": "city", "role": "from"} to [Pisa]{"entity": "city", "role": "to"}
      - a taxi from [Bari]{"entity": "city", "role": "from"} to [Rome]{"entity": "city", "role": "to"}
      - drive me to [Bari]{"entity": "city", "role": "to"} from [Pisa]{"entity": "city", "role": "from"}
rules:
  - {rule: greet, steps: [{intent: greet}, {action: utter_hello}]}
  - {rule: crash, steps: [{intent: crash}, {action: action_broken}]}
  - {rule: lead, steps: [{intent: lead}, {action: action_lead_on}]}
  - {rule: remind, steps: [{intent: remind}, {action: action_remind}]}
  - {rule: tea, steps: [{intent: EXTERNAL_tea}, {action: utter_tea}]}
  - rule: report
    steps: [{or: [{intent: pay}, {intent: faq}, {intent: travel}, {intent: coupon}]}, {action: action_report}]
  - {rule: start, steps: [{intent: book}, {action: table_form}, {active_loop: table_form}]}
  - rule: submit
    condition: [{active_loop: table_form}]
    steps: [{action: table_form}, {active_loop: null}, {action: utter_booked}]
stories:
  - story: there
    steps: [{intent: stock}, {action: action_check_stock}, {slot_was_set: [{in_stock: true}]}, {action: utter_available}]
  - story: gone
    steps: [{intent: stock}, {action: action_check_stock}, {slot_was_set: [{in_stock: false}]}, {action: utter_sold_out}]
