import pytest

SHOP = """\
encoder: none
disclose: false
intents:
  order: [I want a pizza, a large pizza, order a pizza]
  hours: [when are you open, opening hours]
  yes: [yes, sure]
entities:
  size: {large: [big], small: []}
dialog:
  - intent: order
    id: node_1
    ask:
      size: Which size?
    say: A {{ size }} one?
    buttons: [{label: Order it, intent: yes}]
    then:
      - {name: ordered, id: node_2, intent: yes, do: bake, say: "Ready in {{ minutes }} minutes."}
  - intent: hours
    id: node_3
    cases:
      - {when: member, say: "Always, for you."}
      - say: {random: [From noon., From twelve., After lunch.]}
  - {fallback: true, say: "Sorry, it is {{ now.weekday }}."}
"""


@pytest.fixture
def shop(write_bot):
    """Writes a small bot, with one text replaced if given. Its action leaves a file if it is ever called."""

    def write(old="", new=""):
        code = "def bake(call):\n    open(__file__ + '.called', 'w').close()\n    return {'minutes': 20}\n"
        return write_bot(SHOP.replace(old, new), {"actions.py": code}, name="shop")

    return write
