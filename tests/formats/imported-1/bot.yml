# yaml-language-server: $schema=.schema/bot.json
# The questions and answers are in faq.yml. Importing again keeps your edits to this file.
language: en

# Only what the original had. `true` turns on cancelling, corrections, digressions, asking which of two intents
#   was meant, "say that again", "start over" and a hand-off after repeated failures.
repair: false

# `true` has the bot say that it is automated, at the start and when asked.
disclose: false

include: [faq.yml]

variables:
  # With less confidence, the nearest questions are offered.
  sure_at: 0.6

responses:
  did_you_mean: Did you mean one of these?

dialog:
  - fallback: true
    say: I have no answer to that.
    suggest: 3
