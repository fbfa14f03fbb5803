version: "3.1"
entities: [amount-of-money, time, number, duration, {city: {roles: [from, to]}}]
slots:
  visits: {type: any, mappings: [{type: custom}]}
  shouting: {type: any, mappings: [{type: custom, action: action_hear_shouting}]}
  coupon: {type: any, mappings: [{type: from_text, intent: coupon}]}
  in_stock: {type: bool, mappings: [{type: custom}]}
  guests:
    type: any
    mappings: [{type: from_entity, entity: number, conditions: [{active_loop: table_form}]}]
  seat:
    type: any
    mappings: [{type: custom, conditions: [{active_loop: table_form}]}]
  organiser:
    type: any
    mappings: [{type: from_text, conditions: [{active_loop: table_form, requested_slot: organiser}]}]
forms:
  table_form: {required_slots: [guests, seat]}
responses:
  utter_ask_guests: [{text: "How many guests?"}]
  utter_ask_organiser: [{text: "Who organises it?"}]
  utter_too_many: [{text: "We seat {most} at most."}]
  utter_booked: [{text: "Booked: {guests}, {seat}, {organiser}."}]
  utter_hello: [{text: "Hello, visit {visits}."}]
  utter_available: [{text: We have it.}]
  utter_tea: [{text: Your tea is ready.}]
  utter_sold_out: [{text: Sold out.}]
  utter_faq/hours: [{text: We open at nine.}]
  utter_faq/parking: [{text: Park behind the house.}]
actions:
  - action_ask_seat
  - action_broken
  - action_check_stock
  - action_hear_shouting
  - action_lead_on
  - action_remind
  - action_report
  - action_session_start
  - action_validate_slot_mappings
  - validate_table_form
