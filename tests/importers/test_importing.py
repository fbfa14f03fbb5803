import json
import zipfile

import pytest

import dimmi
from dimmi.importers import source
from dimmi.importers.draft import Draft
from dimmi.importers.html import markdown

APP = {
    "luis_schema_version": "7.0.0",
    "culture": "en-us",
    "intents": [{"name": "greet"}],
    "utterances": [{"text": "good morning", "intent": "greet"}],
    "phraselists": [{"name": "greetings"}],
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_file_its_folder_and_a_zip_give_the_same_bot(bring, write_export, tmp_path):
    folder = write_export({"app.json": APP, "saved": json.dumps(APP).encode("utf-16")})
    archive = zipped(tmp_path / "a.zip", {"app\\app.json": json.dumps(APP), "__MACOSX/app/._app.json": "x"})
    bots = [bring(each) for each in (folder / "app.json", folder / "saved", folder, archive)]
    assert {bot.text for bot in bots} == {bots[0].text}
    assert bots[0].examples("greet") == [("good morning", {})]


def test_the_command_reports_each_loss_and_marks_it_in_the_file(write_export, dimmi_cli, tmp_path):
    done = dimmi_cli("import", write_export({"app.json": APP}), "-o", tmp_path / "bot", "--json")
    report = json.loads(done.stdout)
    assert [report[key] for key in ("platform", "intents", "examples", "nodes")] == ["luis", 1, 1, 2]
    assert [loss["where"] for loss in report["losses"]] == ["phraselists: greetings"]
    assert "# NOT IMPORTED (phraselists: greetings)" in (tmp_path / "bot" / "bot.yml").read_text()


def test_repair_and_disclosure_are_off_with_a_line_that_turns_them_on(bring):
    bot = bring({"app.json": APP})
    assert (bot.file.repair, bot.file.disclose) == ((), False)
    switched = bot.text.replace("repair: false", "repair: true").replace("disclose: false", "disclose: true")
    (bot.folder / "bot.yml").write_text(switched)
    file = dimmi.read_bot(bot.folder).file
    assert "digress" in file.repair
    assert file.disclose


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.md": "hello"}, "not an export that dimmi knows"),
        ({"app.json": '{"luis_schema_version":\n'}, "app.json:2: this is not JSON"),
        ({"app.json": APP | {"utterances": []}}, "no intent has an example"),
        (
            {"app.json": APP | {"utterances": [3]}},
            "looks like a LUIS app, but a part of it has an unexpected",
        ),
        ({"a.json": APP, "b.json": APP}, r"holds 2 bots \(a.json, b.json\)"),
    ],
)
def test_what_cannot_be_a_bot_says_why_and_writes_nothing(bring, tmp_path, files, message):
    with pytest.raises(dimmi.DimmiError, match=message):
        bring(files, tmp_path / "bot")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text",
    [
        "type: Intent\r\nname: greet\r\nutterances: [ciao]",
        "nlu:\r\n- intent: greet\r\n  examples: |\r\n    - ciao",
    ],
    ids=["snips", "rasa"],
)
def test_yaml_that_windows_saved_as_utf_16_is_recognised(bring, text):
    assert bring({"data.yml": text.encode("utf-16")}).examples("greet") == [("ciao", {})]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("utterances: hello", "a.yml:3: `utterances` needs a list"),
        ("utterances: [hi]\nutterances: [bye]", 'a.yml:4: "utterances" is given twice'),
        ("utterances: [hi]\n---\ntype: intnet\nname: b", "a.yml:5: each part .* needs `type"),
    ],
)
def test_a_slip_in_snips_yaml_loses_no_examples_silently(bring, rest, message):
    with pytest.raises(dimmi.DimmiError, match=message):
        bring({"a.yml": f"type: intent\nname: a\n{rest}"})


@pytest.mark.parametrize("name", ["../app.json", "bot/../../app.json", "..\\app.json", "{}/app.json"])
def test_a_zip_cannot_write_outside_its_folder(bring, tmp_path, name):
    archive = zipped(tmp_path / "a.zip", {name.format(tmp_path): json.dumps(APP)})
    with pytest.raises(dimmi.DimmiError, match="points outside the archive"):
        bring(archive, tmp_path / "bot")
    assert list(tmp_path.iterdir()) == [archive]


def test_a_zip_that_unpacks_to_too_much_or_is_cut_short_is_refused(bring, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1_000_000)
    archive = zipped(tmp_path / "a.zip", {"app.json": " " * 1_000_001})
    with pytest.raises(dimmi.DimmiError, match="unpacks to more than 1 MB"):
        bring(archive)
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(dimmi.DimmiError, match="not a whole zip file"):
        bring(archive)


def test_a_link_in_an_export_is_not_followed(bring, write_export, tmp_path):
    (tmp_path / "app.json").symlink_to(write_export({"app.json": APP}) / "app.json")
    with pytest.raises(dimmi.DimmiError, match="not an export"):
        bring(tmp_path)


def test_an_import_replaces_no_ones_work(bring, write_bot):
    own = write_bot("dialog: [{say: Mine}]")
    with pytest.raises(dimmi.DimmiError, match=r"bot\.yml: exists already"):
        bring({"app.json": APP}, own)
    assert [path.read_text() for path in own.iterdir()] == ["dialog: [{say: Mine}]"]

    bot = bring({"app.json": APP})
    (bot.folder / "bot.yml").write_text(edited := bot.text + "# Mine\n")
    with pytest.raises(dimmi.DimmiError, match="has been edited since the last import"):
        bring({"app.json": APP | {"culture": "it-it"}}, bot.folder)
    assert (bot.folder / "bot.yml").read_text() == edited


def test_any_sentence_stays_an_example_as_it_was(bring):
    texts = [
        "order #12: [a](b)",
        "{{ 7*7 }}",
        "no",
        "00184",
        "back\\slash]",
        "👍🏽 sì",
        "# note",
        "- 5 degrees",
    ]
    bot = bring({"app.json": APP | {"utterances": [{"text": text, "intent": "greet"} for text in texts]}})
    assert bot.examples("greet") == [(text, {}) for text in texts]


def test_credentials_in_an_address_become_references():
    draft = Draft("any")
    address = draft.address("https://ada:pw@example.org/${HOME}?key=s3cret&t0ken&none=", "hook")
    assert address == "https://${BOT_LOGIN}@example.org/$%7BHOME}?key=${BOT_KEY}&${BOT_QUERY}&none="
    assert list(draft.environment) == ["BOT_LOGIN", "BOT_KEY", "BOT_QUERY"]


def test_a_padded_token_is_hidden_and_each_field_has_a_variable_of_its_own():
    address = Draft("any").address("https://example.org/?czNjcmV0czNjcmV0cw==&t0ken&id=1&id=2", "hook")
    assert address == "https://example.org/?${BOT_QUERY}&${BOT_QUERY_2}&id=${BOT_ID}&id=${BOT_ID_2}"


@pytest.mark.parametrize(
    ("html", "text", "stripped"),
    [
        ("<b>Open</b> today<br>at <i>9</i>", "**Open** today\nat *9*", []),
        ('See <a href="https://example.org/a b">this</a>', "See [this](https://example.org/a%20b)", []),
        ("<b>Look</b> <![here", "**Look** <![here", []),
        ("<ol><li>one</li><li>two</li></ol>", "1. one\n2. two", []),
        ('<font color="red">Hi</font><script>x()</script>', "Hi", ["<font>", "<script>"]),
        ('<a href="javascript:x()">here</a>', "here", ["the address javascript:x()"]),
        ("Type <your name> if 1 < 2 &amp; {{ a < b }}", "Type <your name> if 1 < 2 & {{ a < b }}", []),
    ],
)
def test_html_becomes_the_safe_markdown(html, text, stripped):
    assert markdown(html) == (text, stripped)
