import gzip

import pytest

from dimmi.errors import DimmiError
from dimmi.files import read_text, replacing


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
