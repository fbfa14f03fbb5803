import subprocess
import sys

import pytest

BOT = """
    action_timeout: 0.1
    intents: {greet: [hello, good morning], leave: [bye, see you]}
    dialog: [{when: text == "work", do: work}, {say: Hello.}]
"""
ACTIONS = """
    from dimmi.nlu.encoder import ENGLISH, load_encoder

    def work(call):
        while True:
            load_encoder(ENGLISH).encode("on and on " * 20)
"""
PROGRAM = """
import itertools, sys, threading, dimmi

def chat(name):
    for number in itertools.count():
        runtime.send("bot", dimmi.Message(conversation=name, text=f"{number} on and on " * 20))
        going.release()

runtime, going = dimmi.Runtime([sys.argv[1]]), threading.Semaphore(0)
if sys.argv[2] == "action":
    runtime.send("bot", dimmi.Message(conversation="c", text="work"))
else:
    for name in "abcd":
        threading.Thread(target=chat, args=[name], daemon=True).start()
    for _ in range(20):
        going.acquire()
"""


@pytest.mark.parametrize("busy", ["action", "turn"])
def test_a_program_ends_well_while_a_thread_is_in_the_encoder(write_bot, busy):
    bot = write_bot(f"{BOT}    name: bot\n", {"actions.py": ACTIONS})
    ended = subprocess.run([sys.executable, "-c", PROGRAM, bot, busy], capture_output=True, text=True)
    assert (ended.returncode, "Traceback" in ended.stderr) == (0, False), ended.stderr
