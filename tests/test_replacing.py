import errno
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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


@pytest.mark.parametrize("name", ["b/c", "b/stale"])
def test_a_file_that_was_edited_after_the_kill_keeps_the_edit(tmp_path, name):
    rewrite(tmp_path, killed_at=2)
    (tmp_path / name).write_text("mine")
    os.utime(tmp_path / name, (0, 0))  # As when a backup is put back.
    finish_moves(tmp_path)
    assert contents(tmp_path) == NEW | {name: "mine"}


def test_a_copy_of_a_killed_rewriting_is_completed_by_many_readers_at_once(tmp_path):
    rewrite(tmp_path / "bot", killed_at=2)
    copy = shutil.copytree(tmp_path / "bot", tmp_path / "copy", copy_function=shutil.copy)
    os.utime(copy / MOVES, (0, 0))  # It was copied first.
    with ThreadPoolExecutor(8) as pool:
        files = [bot.file for bot in pool.map(dimmi.read_bot, [copy] * 8)]
    assert {(file.welcome[0].text, file.dialog[0].say[0].text) for file in files} == {("new", "new")}
    assert contents(copy) == NEW


def read_only(monkeypatch):
    """File modes do not stop root."""

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    for name in ("replace", "unlink", "rmdir", "mkdir"):
        monkeypatch.setattr(os, name, refuse)


def test_a_read_only_bot_is_refused_only_while_it_is_half_written(tmp_path, monkeypatch):
    rewrite(tmp_path / "half", killed_at=4)
    rewrite(tmp_path / "whole", killed_at=6)
    read_only(monkeypatch)
    assert dimmi.read_bot(tmp_path / "whole").file.welcome[0].text == "new"
    with replacing_in(tmp_path / "whole", []) as nothing:
        assert not nothing
    with pytest.raises(dimmi.DimmiError, match="where you may write"):
        dimmi.read_bot(tmp_path / "half")


MINE = hashlib.sha256(b"mine").hexdigest()


@pytest.mark.parametrize(
    "moves",
    [
        [{"../mine": ".x"}, [], {"../mine": MINE}],
        [{"link": ".x"}, [], {"link": MINE}],
        [{}, ["../mine", "link"], {"../mine": MINE, "link": MINE}],
        [{"../mine": "/../bot"}, [], {"../mine": MINE}],
        [{"../empty": ""}, [], {"../empty": ""}],
        [{"taken": ".x"}, [], {"taken": ""}],
        [{"loop/x": ""}, ["new"], {}],
        [{}, ["."], {".": ""}],
        [{}, ["new"]],
        "",
        "[" * 100_000,
    ],
    ids=lambda moves: str(moves)[:30],
)
def test_a_damaged_or_foreign_list_of_moves_changes_nothing(tmp_path, moves):
    def everything():
        return {path: path.is_file() and path.read_text() for path in tmp_path.rglob("*")}

    for name in ("bot", ".empty", ".mine.x"):
        (tmp_path / name).mkdir()
    for name, text in {"mine": "mine", ".mine.x/new": "other", "bot/new": "theirs"}.items():
        (tmp_path / name).write_text(text)
    for name, to in {"link": "../mine", ".taken.x": "../.mine.x", "loop": "loop/in"}.items():
        (tmp_path / "bot" / name).symlink_to(to)
    (tmp_path / "bot" / MOVES).write_text(moves if isinstance(moves, str) else json.dumps(moves))
    before = everything()
    with pytest.raises(dimmi.DimmiError, match="Delete this file"):
        finish_moves(tmp_path / "bot")
    assert everything() == before


def test_a_list_of_moves_spares_a_file_that_it_does_not_know(tmp_path):
    (tmp_path / "dimmi.db").write_text("my log")
    (tmp_path / MOVES).write_text(json.dumps([{}, ["dimmi.db"], {"dimmi.db": MINE}]))
    finish_moves(tmp_path)
    assert contents(tmp_path) == {"dimmi.db": "my log"}


def test_a_link_is_written_through_and_a_link_that_goes_leaves_its_file(tmp_path):
    (bot := tmp_path / "bot").mkdir()
    for link, file in {"common": tmp_path / "shared", "stale": bot / "notes"}.items():
        file.write_text("mine")
        (bot / link).symlink_to(file)
    with replacing_in(bot, ["common"], gone=["stale"]) as new:
        new["common"].write_text("new")
    assert contents(tmp_path) == {"shared": "new", "bot/common": "new", "bot/notes": "mine"}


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
