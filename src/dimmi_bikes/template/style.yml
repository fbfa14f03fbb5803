# The mode and the register, from the user's signals. They are set before any node runs.
#   normal   a place is suggested now and then
#   direct   straight to the point: brief answers, no suggestions and no questions
#   chatty   conversational: fuller answers, and the bot may ask about the user
variables:
  mode: normal
  mode_until: 0  # When it goes back to normal, in Unix seconds. 0 is never.
  formal: false  # Lei in place of tu.
  small_talk: 0  # Messages in a row.
  hurry_words: [hurry, quick, quickly, asap, urgent, rush, "i'm late", im late, i am late, running late, no time,
                fretta, di corsa, in ritardo, al volo, subito, urgente, sbrigati, non ho tempo]
  social_words: [how are you, how is it going, "how's it going", your name, who are you, about you, about yourself, how old,
                 do you like, come stai, come sta, come va, ti chiami, si chiama, chi sei, parlami, quanti anni]
  formal_words: [lei, scusi, mi dica, mi dia, potrebbe, saprebbe, sa dirmi, mi può, può dirmi, può trovarmi, può cercarmi,
                 può indicarmi, cosa può, la ringrazio, arrivederla, come sta, sia breve, cortesemente,
                 could you please, would you please, kindly, i would be grateful, dear]
  informal_words: [tu, ciao, scusa, puoi, sai, dimmi, dammi, trovami, cercami, portami, ti ringrazio, come stai,
                   hey, yo, pls, thx, wanna, gimme]

fill:
  mode:
    - {intent: be_chatty, value: chatty}
    - {intent: [be_brief, complaint], value: direct}
    - {when: "mentions(hurry_words) or text | matches('👎.?')", value: direct}
    - {intent: [greeting, info], when: "mode == 'normal' and (small_talk >= 2 or mentions(social_words))", value: chatty}
    - {when: "mode_until and now.unix > mode_until", value: normal}
  mode_until:  # What the user asks for lasts. What the bot only infers wears off.
    - {intent: be_chatty, value: 0}
    - {when: "intent == 'complaint' or mentions(hurry_words) or text | matches('👎.?')", value: "{{ now.unix + 3600 if mode_until or mode != 'direct' else 0 }}"}
    - {intent: be_brief, value: 0}
    - {intent: [greeting, info], when: "mode == 'normal' and (small_talk >= 2 or mentions(social_words))", value: "{{ now.unix + 1800 }}"}
    - {when: "now.unix > mode_until", value: 0}
  small_talk:
    - {intent: [greeting, info], value: "{{ small_talk + 1 }}"}
    - {not_intent: [thank, end_discussion], value: 0}
  formal:
    - {when: "not message.button and mentions(formal_words)", value: true}
    - {when: "not message.button and mentions(informal_words)", value: false}
