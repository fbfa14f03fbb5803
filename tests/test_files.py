import gzip
import os
import signal
from pathlib import Path

import pytest

from dimmi import files
from dimmi.errors import DimmiError
from dimmi.files import read_lines, read_text, replacing, replacing_in


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_unicode_text_reads_the_same_however_it_was_saved(tmp_path, encoding, name, pack):
    (tmp_path / name).write_bytes(pack("Forlì\r\nRoma\n".encode(encoding)))
    assert read_text(tmp_path / name) == "Forlì\nRoma\n"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("latin.txt", "Forlì!".encode("cp1252"), "encoding UTF-8"),
        ("cut.gz", gzip.compress(b"some text")[:-6], "cannot be read"),
        ("damaged.gz", gzip.compress(b"some text")[:10] + b"\xff" * 20, "cannot be read"),
        ("absent.txt", None, "No such file"),
    ],
    ids=["latin", "cut", "damaged", "absent"],
)
def test_an_unreadable_file_is_named(tmp_path, name, content, words):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(DimmiError, match=f"{name}: .*{words}"):
        read_text(tmp_path / name)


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


def test_a_gzip_cannot_hide_a_long_file_or_line(tmp_path, monkeypatch):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(b"short\n" + b"a" * 3_000_000))
    with pytest.raises(DimmiError, match="the file has more than 2 million"):
        read_text(path, 2_000_000)
    monkeypatch.setattr(files, "MAX_CHARACTERS", 2_000_000)
    with pytest.raises(DimmiError, match="a line has more than"):
        list(read_lines(path))


def interrupt_after(monkeypatch, method):
    usual = getattr(Path, method)
    monkeypatch.setattr(Path, method, lambda *paths: (usual(*paths), signal.raise_signal(signal.SIGINT))[0])


def test_ctrl_c_between_two_renames_loses_no_folder(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    monkeypatch.delattr(files.ctypes, "CDLL")  # A system that cannot exchange two folders.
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


def test_a_private_file_stays_private_and_a_pipe_stays_a_pipe(tmp_path):
    (tmp_path / "file").touch(0o600)
    os.mkfifo(tmp_path / "pipe")
    for name in ("file", "pipe"):
        with replacing(tmp_path / name) as new:
            new.touch()
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "pipe").is_fifo()
