import json
import os
import pty
import subprocess
import sys

import pytest

ECHO = """
    disclose: false
    welcome: Hi.
    dialog:
      - {name: echo, do: noisy, say: "You said {{ text }}", buttons: [Again]}
"""
NOISY = {"actions.py": "print('loaded')\ndef noisy(call): print('called')"}
HEAVY = {"alembic", "fastapi", "jax", "jinja2", "numpy", "onnxruntime", "polars", "pydantic", "sqlalchemy"}


def imports(stderr):
    return {
        line.rpartition("| ")[2].strip() for line in stderr.splitlines() if line.startswith("import time")
    }


def test_help_imports_nothing_heavy(dimmi_cli):
    done = dimmi_cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert all(command in done.stdout for command in ("init", "chat", "serve", "export", "demo"))
    assert "typer" in imports(done.stderr)
    assert not imports(done.stderr) & HEAVY


def test_init_writes_a_sound_bot_named_after_its_folder(dimmi_cli, tmp_path):
    dimmi_cli("init", tmp_path / "my desk")
    assert dimmi_cli("check", tmp_path / "my desk").stdout.startswith("my desk: no mistakes.")
    (tmp_path / "my desk" / "bot.yml").write_text("mine")
    assert "exists already" in dimmi_cli("init", tmp_path / "my desk", code=2).stderr
    assert (tmp_path / "my desk" / "bot.yml").read_text() == "mine"


def test_a_wrong_folder_gets_the_name_of_the_bot_at_hand(dimmi_cli, write_bot):
    folder = write_bot(ECHO, NOISY)
    assert 'Did you mean "."?' in dimmi_cli("check", "bot", cwd=folder, code=2).stderr
    assert 'Did you mean "bot"?' in dimmi_cli("check", ".", cwd=folder.parent, code=2).stderr


def test_a_file_of_tests_is_run_on_the_bot_that_it_belongs_to(dimmi_cli, write_bot):
    (tests := write_bot("dialog: [{say: Hi.}]") / "tests").mkdir()
    for name in "ab":
        (tests / f"{name}.yml").write_text("tests: [{name: greets, turns: [{user: hi}]}]")
    assert "1 of 1 test passed" in dimmi_cli("test", tests / "a.yml").stdout


def test_check_finds_a_missing_action_without_running_any_code(dimmi_cli, write_bot):
    folder = write_bot(ECHO, {"actions.py": "print('ran')\ndef noisey(call): ..."})
    done = dimmi_cli("check", folder, code=2)
    assert (done.stdout, 'Did you mean "noisey"?' in done.stderr) == ("", True)


def test_chat_prints_one_line_of_json_for_each_line_and_export_has_them(dimmi_cli, write_bot, tmp_path):
    texts = ["Forlì", "", '{"text": "a"}', "a\u2028b\x9b"]
    lines = "\ufeff" + "\r\n".join(texts)
    done = dimmi_cli("chat", write_bot(ECHO, NOISY), "--json", "--db", tmp_path / "log.db", stdin=lines)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [[reply["text"] for reply in answer["replies"]] for answer in answers] == [
        ["Hi.", "You said Forlì"],
        *([f"You said {text}".strip()] for text in texts[1:]),
    ]
    assert [answers[0][key] for key in ("intent", "nodes", "outcome")] == [None, ["echo"], "answered"]
    [line] = dimmi_cli("export", f"sqlite:///{tmp_path}/log.db").stdout.splitlines()
    assert [turn["text"] for turn in json.loads(line)["turns"][::2]] == texts
    dimmi_cli("export", tmp_path / "log.db", "-o", tmp_path / "log.jsonl")
    assert (tmp_path / "log.jsonl").read_text(encoding="utf-8") == f"{line}\n"


def test_chat_spells_out_control_characters_and_refuses_an_overlong_line(dimmi_cli, write_bot):
    done = dimmi_cli("chat", write_bot(ECHO, NOISY), stdin="\x1b[2J\n" + "a" * 10_001, code=2)
    assert done.stdout == "bot> Hi.\nbot> You said \\u001b[2J [Again]\n"
    assert "standard input:2: A message may have at most 10,000 characters." in done.stderr


def test_in_a_terminal_the_greeting_comes_first_and_once(write_bot):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"hello\n\x04")
    command = [sys.executable, "-m", "dimmi", "chat", write_bot(ECHO, NOISY)]
    screen = subprocess.run(command, stdin=terminal, capture_output=True, text=True, check=True).stdout
    os.close(keyboard), os.close(terminal)
    assert screen == "loaded\nbot> Hi.\nyou> called\nbot> You said hello [Again]\nyou> \n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("init new --template suport", 'Did you mean "support"?'),
        ("init bot.yml/new", "bot.yml"),
        ("check .", "bot.yml:2: "),
        ("chat nowhere", "nowhere: not a bot"),
        ("serve . --port 0", "bot.yml:2: "),
        ("serve . --port 70000", "65535"),
        ("export none.db", "no such database"),
    ],
)
def test_a_mistake_exits_2_with_its_reason_and_leaves_nothing(dimmi_cli, write_bot, arguments, words):
    folder = write_bot("dialog:\n  - jump: nowhere")
    done = dimmi_cli(*arguments.split(), cwd=folder, code=2)
    assert words in done.stderr
    assert (done.stdout, [path.name for path in folder.iterdir()]) == ("", ["bot.yml"])
