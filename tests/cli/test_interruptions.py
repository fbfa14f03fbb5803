"""A signal in the middle of writing leaves the earlier result or the new one, whole."""

import shutil
import signal
import subprocess
import sys

import pytest

import dimmi
from dimmi.analytics.writing.outputs import OUTPUTS

# Runs the program, and signals it just before the Nth time that it opens or renames a file under "out".
STOPPED = """
import os, signal, sys
from dimmi.cli import main

number, left = int(sys.argv.pop(1)), int(sys.argv.pop(1))

def watch(event, arguments):
    global left
    writes = event == "os.rename" or (event == "open" and arguments[2] & os.O_WRONLY)
    if writes and str(arguments[0]).startswith(os.getcwd()) and (left := left - 1) == 0:
        signal.raise_signal(number)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(watch)
main()
"""
COMMANDS = {
    "init": ["init", "out"],
    "import": ["import", "../faq.csv", "-o", "out"],
    "train": ["train", "../examples.csv", "--encoder", "none", "-o", "out"],
    "eval": ["eval", "../examples.csv", "--encoder", "none", "--folds", "2", "-o", "out/eval.html"],
    "analyze": ["analyze", "../log.db", "--encoder", "none", "-o", "out"],
    "export": ["export", "../log.db", "-o", "out/log.jsonl"],
}
EARLIER = {
    "train": ["model.json", "weights.safetensors"],
    "eval": ["eval.html"],
    "analyze": ["report.html", "bots.csv"],
    "export": ["log.jsonl"],
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, write_bot):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "faq.csv").write_text("question,answer\nWho?,Us\n")
    (folder / "examples.csv").write_text("text,intent\nhi,a\nhello,a\nbye,b\nsee you,b\n")
    with dimmi.Runtime(write_bot("dialog: [{say: Yes.}]"), folder / "log.db") as runtime:
        runtime.send("bot", dimmi.Message(conversation="c", text="hi"))
    return folder


@pytest.mark.parametrize(
    ("command", "number", "step"),
    [
        ("init", signal.SIGKILL, 3),
        ("import", signal.SIGINT, 2),
        ("train", signal.SIGKILL, 2),
        ("eval", signal.SIGINT, 2),
        ("analyze", signal.SIGTERM, 3),
        ("export", signal.SIGTERM, 2),
    ],
)
def test_a_stopped_command_leaves_what_was_there(inputs, command, number, step):
    shutil.rmtree(here := inputs / "here", ignore_errors=True)
    here.mkdir()
    earlier = dict.fromkeys(EARLIER.get(command, ()), "earlier")
    for name, text in earlier.items():
        (here / "out").mkdir(exist_ok=True)
        (here / "out" / name).write_text(text)
    arguments = [sys.executable, "-c", STOPPED, str(int(number)), str(step), *COMMANDS[command]]
    done = subprocess.run(arguments, cwd=here, capture_output=True, text=True)
    assert done.returncode == (-number if number == signal.SIGKILL else 128 + number), done.stderr
    assert "Traceback" not in done.stderr
    assert {path.name: path.read_text() for path in here.glob("out/*")} == earlier
    assert number == signal.SIGKILL or not list(here.rglob(".*"))


def test_an_analysis_that_is_killed_as_its_files_move_in_leaves_none_of_the_old_ones(inputs, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in OUTPUTS:
        (out / name).write_text("earlier")
    only_moves = STOPPED.replace('event == "open"', "False")
    command = ["analyze", inputs / "log.db", "--encoder", "none", "-o", "out"]
    done = subprocess.run([sys.executable, "-c", only_moves, "9", "4", *command], cwd=tmp_path)
    left = {path.name: path.read_text() for path in out.glob("[!.]*")}
    assert (done.returncode, sorted(left)) == (-signal.SIGKILL, ["bots.csv", "fixes.csv"])
    assert "earlier" not in left.values()


def test_a_signal_that_arrives_during_a_finaliser_is_not_lost():
    code = """if True:
        import signal, time, weakref, dimmi.cli
        def command(**_):
            watched = weakref.ref(thing := set(), lambda _: signal.raise_signal(signal.SIGTERM))
            del thing
            time.sleep(20)
        dimmi.cli.app = command
        dimmi.cli.main()
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == 128 + signal.SIGTERM


def test_a_thread_in_native_code_does_not_abort_the_exit_nor_cost_an_action_its_writes(write_bot):
    """An action that outlasts its time limit is left running, here inside ONNX Runtime."""
    action = """
        from dimmi.nlu.encoder import ENGLISH, load_encoder

        ENCODER = load_encoder(ENGLISH)
        ORDERS = open(__file__ + ".txt", "a")

        def work(call):
            ORDERS.write(call.text)
            while True:
                ENCODER.encode("on and on")
    """
    bot = write_bot("action_timeout: 0.1\ndialog: [{do: work}]", {"actions.py": action})
    command = [sys.executable, "-m", "dimmi", "chat", bot, "--json"]
    ended = subprocess.run(command, input="go\n", capture_output=True, text=True)
    assert (ended.returncode, '"outcome": "error"' in ended.stdout) == (0, True), ended.stderr
    assert (bot / "actions.py.txt").read_text() == "go"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_a_full_disk_refuses_is_no_success_while_a_thread_runs():
    code = """if True:
        import sys, threading, dimmi.cli
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        sys.stdout = open("/dev/full", "w")
        dimmi.cli.app = lambda prog_name: sys.exit(print("result"))
        dimmi.cli.main()
    """
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, "No space left" in ended.stderr) == (2, True)
