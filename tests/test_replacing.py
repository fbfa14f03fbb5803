import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dimmi
from dimmi import replacing as module
from dimmi.replacing import MOVES, finish_moves, replacing, replacing_in


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "model") as folder:
            folder.mkdir()
            (folder / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]


def test_an_interrupted_write_leaves_what_was_there(tmp_path):
    def interrupted():
        with replacing(tmp_path / "report") as file:
            file.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "report").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def interrupt_after(monkeypatch, method):
    usual = getattr(Path, method)
    monkeypatch.setattr(Path, method, lambda *paths: (usual(*paths), signal.raise_signal(signal.SIGINT))[0])


def test_ctrl_c_between_two_renames_loses_no_folder(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    monkeypatch.delattr(module.ctypes, "CDLL")  # A system that cannot exchange two folders.
    interrupt_after(monkeypatch, "rename")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model") as new:
        (new / "weights").mkdir(parents=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "weights"]


def test_ctrl_c_between_two_files_leaves_no_mix_of_old_and_new(tmp_path, monkeypatch):
    def write(text):
        with replacing_in(tmp_path / "report", "ab") as new:
            for path in new.values():
                path.write_text(text)

    write("old")
    interrupt_after(monkeypatch, "replace")
    with pytest.raises(KeyboardInterrupt):
        write("new")
    assert [path.read_text() for path in (tmp_path / "report").iterdir()] == ["new", "new"]


def contents(folder):
    found = (
        path
        for path in folder.rglob("*")
        if path.is_file() and "/." not in str(path.relative_to(folder.parent))
    )
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


OLD = {"bot.yml": "include: b/*\nwelcome: old", "b/c": "dialog: [{say: old}]", "b/stale": "", "notes": "mine"}
NEW = {"bot.yml": "include: b/*\nwelcome: new", "b/c": "dialog: [{say: new}]", "b/d": "", "notes": "mine"}

# Kills itself just before its Nth rename or deletion.
REWRITE = f"""
import os, pathlib, sys
from dimmi.replacing import replacing_in

left = int(sys.argv[1])

def watch(event, _):
    global left
    if event in ("os.rename", "os.remove") and (left := left - 1) == 0:
        os.kill(os.getpid(), 9)

with replacing_in(pathlib.Path(), ["bot.yml", "b/c", "b/d"], gone=["b/stale"]) as new:
    for name, path in new.items():
        path.write_text({NEW}[name])
    sys.addaudithook(watch)
"""


def rewrite(folder, killed_at=0):
    for name, text in OLD.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "bot.yml").chmod(0o600)
    done = subprocess.run([sys.executable, "-c", REWRITE, str(killed_at)], cwd=folder)
    assert done.returncode == (-signal.SIGKILL if killed_at else 0)


@pytest.mark.parametrize("step", range(1, 7))
def test_a_bot_whose_rewriting_was_killed_is_read_as_the_old_one_or_the_new_one(tmp_path, step):
    rewrite(tmp_path, killed_at=step)
    file, version = dimmi.read_bot(tmp_path).file, "old" if step == 1 else "new"
    assert (file.welcome[0].text, file.dialog[0].say[0].text) == (version, version)
    assert contents(tmp_path) == (OLD if step == 1 else NEW)
    assert not (tmp_path / MOVES).exists()


def test_a_file_that_was_edited_after_the_kill_keeps_the_edit(tmp_path):
    rewrite(tmp_path, killed_at=4)
    (tmp_path / "b/c").write_text("mine")
    os.utime(tmp_path / "b/c", (later := time.time() + 1, later))
    finish_moves(tmp_path)
    assert contents(tmp_path) == NEW | {"b/c": "mine"}


def test_a_list_of_moves_that_came_with_a_bot_changes_nothing_outside_it(tmp_path):
    (bot := tmp_path / "bot").mkdir()
    (tmp_path / "mine").write_text("mine")
    (bot / "new").write_text("theirs")
    (bot / "link").symlink_to("../mine")
    (bot / MOVES).write_text(json.dumps([{"link": ".bot"}, ["../mine", "link"]]))
    finish_moves(bot)
    (bot / MOVES).write_text(json.dumps([{"../mine": "/../bot"}, []]))
    with pytest.raises(dimmi.DimmiError, match="Delete this file"):
        finish_moves(bot)
    assert (tmp_path / "mine").read_text() == "mine"


def test_a_rewritten_folder_is_still_the_one_that_a_shell_is_in(tmp_path, monkeypatch):
    (folder := tmp_path / "bot").mkdir()
    monkeypatch.chdir(folder)
    rewrite(Path())
    assert (Path.cwd(), contents(folder)) == (folder, NEW)
    assert (folder / "bot.yml").stat().st_mode & 0o777 == 0o600
    assert not list(tmp_path.rglob(".*"))


def test_a_private_file_stays_private_and_a_pipe_stays_a_pipe(tmp_path):
    (tmp_path / "file").touch(0o600)
    os.mkfifo(tmp_path / "pipe")
    for name in ("file", "pipe"):
        with replacing(tmp_path / name) as new:
            new.touch()
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "pipe").is_fifo()
