# The mode and the register, from the user's signals. They are set before any node runs.
#   normal   a place is suggested now and then
#   direct   straight to the point: brief answers, no suggestions and no questions
#   chatty   conversational: fuller answers, and the bot may ask about the user
variables:
  mode: normal
  mode_until: 0  # When it goes back to normal, in Unix seconds. 0 is never.
  formal: false  # Lei in place of tu.
  small_talk: 0  # Messages in a row.
  # Regular expressions. A line break in one is a space, so it stands only inside a phrase.
  hurry_words: (?i)\b(hurry|quick(ly)?|asap|urgente?|rush|(i.?m|i am|running) late|no
    time|fretta|di corsa|in ritardo|al volo|subito|sbrigati|non ho tempo)\b
  social_words: (?i)\b(how are you|how(.s| is) it going|your name|who are you|about your?(self)?|how old|do you
    like|come (stai?|va)|(ti chiami|si chiama)|chi sei|parlami|quanti anni)\b
  formal_words: (?i)\b(lei|salve|scusi|mi (dica|dia|pu[oò])|potrebbe|saprebbe|(sa|pu[oò]) (dir|trovar|cercar|indicar)mi|cosa
    (sa|pu[oò])|la ringrazio|arrivederla|come sta|sia breve|cortesemente|[cw]ould you please|kindly|would be grateful)\b
  informal_words: (?i)\b(tu|ciao|scusa|puoi|sai|(dim|dam|trova|cerca|porta)mi|ti ringrazio|come stai|hey|yo|pls|thx|wanna|gimme)\b

fill:
  mode:
    - {intent: be_chatty, value: chatty}
    - {intent: [be_brief, complaint], value: direct}
    - {when: "text | has_pattern(hurry_words) or text | matches('👎.?') or message.feedback == -1", value: direct}
    - {intent: [greeting, info], when: "mode == 'normal' and (small_talk >= 2 or text | has_pattern(social_words))", value: chatty}
    - {when: "mode_until and now.unix > mode_until", value: normal}
  mode_until:  # What the user asks for lasts. What the bot only infers wears off.
    - {intent: be_chatty, value: 0}
    - {when: "intent == 'complaint' or text | has_pattern(hurry_words) or text | matches('👎.?') or message.feedback == -1", value: "{{ now.unix + 3600 if mode_until or mode != 'direct' else 0 }}"}
    - {intent: be_brief, value: 0}
    - {intent: [greeting, info], when: "mode == 'normal' and (small_talk >= 2 or text | has_pattern(social_words))", value: "{{ now.unix + 1800 }}"}
    - {when: "now.unix > mode_until", value: 0}
  small_talk:
    - {intent: [greeting, info], value: "{{ small_talk + 1 }}"}
    - {not_intent: [thank, end_discussion], value: 0}
  formal:
    - {when: "not message.button and text | has_pattern(formal_words)", value: true}
    - {when: "not message.button and text | has_pattern(informal_words)", value: false}
