import polars as pl
import pytest

from dimmi.analytics import analyze
from dimmi.analytics.privacy import mask, mask_column
from dimmi.analytics.writing import OUTPUTS, outputs
from dimmi.errors import DimmiError


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("write to anna.rossi+x@example.co.uk.", "write to <EMAIL>."),
        ("anna@gmail, a@example,com or a@@example..org", "<EMAIL>, <EMAIL> or <EMAIL>"),
        ("anna @ example.com, anna@ Gmail .com", "<EMAIL>, <EMAIL>"),
        (
            "anna at example dot com; a(at)example.org; anna chiocciola libero punto it",
            "<EMAIL>; <EMAIL>; <EMAIL>",
        ),
        (
            "meet @ 5.30, 2@15, ask @anna or look at example.com",
            "meet @ 5.30, 2@15, ask @anna or look at example.com",
        ),
        ("/join?to=anna%40example.com&x=1", "/join?to=<EMAIL>&x=1"),
        ("tel.+39 333 123 4567, or (415) 555-0132", "tel.<PHONE>, or <PHONE>"),
        ("011/1234567 o 06.12.34.56.78", "<PHONE> o <PHONE>"),
        ("4111 1111 1111 1111 or 4111-1111-1111-1111", "<CARD> or <CARD>"),
        ("on 2024-03-15 at 10:30, or 15/03/2024", "on 2024-03-15 at 10:30, or 15/03/2024"),
        ("order 12345 costs 1,299.00", "order 12345 costs 1,299.00"),
    ],
)
def test_contact_details_are_masked_and_dates_are_not(text, shown):
    assert mask(text) == shown
    assert mask_column(pl.Series(text.split("; "))).to_list() == shown.split("; ")


def test_tries_in_the_studio_count_only_for_a_bot_with_no_other_traffic(
    tmp_path, write_log, read_table, caplog
):
    caplog.set_level("INFO", "dimmi")
    log = write_log(
        {"bot": bot, "conversation": f"c{n}", "text": "hello", "replies": ["Hi"], "channel": channel}
        for n, (bot, channel) in enumerate([("live", "web"), *[("live", "studio"), ("new", "studio")] * 2])
    )
    analyze(log, tmp_path / "out", encoder="none")
    counts = {row["bot"]: row["conversations"] for row in read_table(tmp_path / "out" / "bots.csv")}
    assert counts == {"live": "1", "new": "2"}
    assert "Left out 2 conversations from the studio's Try page." in caplog.text


def test_no_file_holds_contact_details_unless_asked_to(tmp_path, write_log):
    text = f"useless! anna@example.com 333 1234567 {'so ' * 51}4111111111111111"
    ways = ({}, {"nodes": ["sorry"], "outcome": "fallback"})
    log = write_log(
        {"conversation": f"+3933312345{n}{len(way)}", "text": text, "replies": [f"You said {text}"], **way}
        for n in range(2)
        for way in ways
    )
    secrets = ("anna@", "12345", "4111")
    result = analyze(log, tmp_path / "out", encoder="none")
    written = contents(tmp_path / "out")
    assert all("<EMAIL> " in written[f"{name}.csv"] for name in ("fixes", "nodes", "topics", "conversations"))
    assert not any(secret in file for secret in secrets for file in written.values())
    assert result.advice.conversations["public"].n_unique() == 4
    page = analyze(log, tmp_path / "out", encoder="none", masked=False).report.read_text(encoding="utf-8")
    assert all(secret in page for secret in (*secrets, "not masked"))


def test_ids_that_are_phone_numbers_are_masked_and_times_are_not(tmp_path, write_log, chat, read_table):
    phones = ("393331112233", "4155550132", "whatsapp:14155550132")
    others = ("1041", "1767225600", "1767225600123", "202601310001", "c-393331112233")
    analyze(write_log([chat(name, name) for name in phones + others]), tmp_path / "out", encoder="none")
    ids = [row["conversation"] for row in read_table(tmp_path / "out" / "conversations.csv")]
    assert len(set(ids)) == 8
    assert {name for name in ids if "<PHONE>-" not in name} == set(others)


def test_cells_are_never_formulas(tmp_path, write_log, chat, read_table):
    analyze(write_log([chat("@id", "\t=1+1;=2+2", bot="-bot", domain="+x")]), tmp_path / "out")
    [row] = read_table(tmp_path / "out" / "conversations.csv")
    assert (row["bot"], row["conversation"], row["opening"]) == ("'-bot", "'@id", "'=1+1;'=2+2")
    assert read_table(tmp_path / "out" / "bots.csv")[0]["domain"] == "'+x"


def test_a_filled_in_table_serves_as_labels_but_is_never_overwritten(tmp_path, write_log, chat):
    log = write_log([chat("anna@example.com", "hi", bot="-bot"), chat("=1", "hi", bot="-bot")])
    analyze(log, tmp_path / "out")
    table = tmp_path / "out" / "conversations.csv"
    table.write_text(table.read_text().replace("uncalibrated,false,,", "uncalibrated,false,true,"))
    assert analyze(log, tmp_path / "again", labels=table).detector.egregious == 2
    with pytest.raises(DimmiError, match="would write over this"):
        analyze(log, tmp_path / "out", labels=table)


def test_a_rate_that_cannot_be_measured_is_unknown(tmp_path, write_log, chat, read_table):
    told = {"bot": "told", "conversation": "b", "text": "hi", "outcome": "fallback", "feedback": 1}
    result = analyze(
        write_log([chat("a", "hi", "Hello", bot="bare"), told]), tmp_path / "out", encoder="none"
    )
    bare, told = read_table(tmp_path / "out" / "bots.csv")
    unknown = ("fallback_rate", "error_rate", "containment_rate", "negative_feedback", "response_ms", "users")
    assert [bare[name] for name in unknown] == [""] * 6
    assert (told["fallback_rate"], told["error_rate"], told["negative_feedback"]) == ("1.0000", "", "0")
    assert result.advice.summary.usage.fallback_rate == 1  # The bot that cannot tell does not dilute it.
    assert ">unknown<" in result.report.read_text(encoding="utf-8")


def test_wording_gives_no_rates_without_replies_or_in_another_language(tmp_path, write_log, chat, read_table):
    talks = {
        "de": ("Wo bleibt mein Paket aus Hamburg?", "Das habe ich leider nicht verstanden."),
        "it": ("Quando arriva il pacco da Torino?", "Non ho capito."),
        "mute": ("When will my parcel from Leeds arrive?",),
    }
    log = write_log([chat(str(n), *talk, bot=bot) for bot, talk in talks.items() for n in range(2)])
    result = analyze(log, tmp_path / "out", encoder="none")
    bots, topics = (read_table(tmp_path / "out" / name) for name in ("bots.csv", "topics.csv"))
    for rows, refused in ((bots, "refusal_rate"), (topics, "refused_rate")):
        assert [row[refused] for row in rows] == ["", "1.0000", ""]
    assert [row["abandonment_rate"] for row in bots] == ["", "1.0000", ""]
    assert [row["abandoned_rate"] for row in topics] == ["", "1.0000", ""]
    assert (bots[0]["lost_rate"], topics[0]["escalated_rate"]) == ("", "")
    assert result.report.read_text(encoding="utf-8").count("neither English nor Italian") == 1


def test_one_bots_hand_offs_do_not_vouch_for_anothers_containment(tmp_path, write_log, chat):
    log = write_log([chat("1", "I want a human", "No.", bot="a"), chat("2", "hi", "Hello", bot="b")])
    bots = analyze(log, tmp_path / "out", encoder="none").advice.bots
    assert [bot.summary.usage.containment_rate for bot in bots] == [0, None]


def test_simulated_labels_do_not_train_the_detector_of_real_conversations(tmp_path, write_log, chat):
    made = [chat(str(n), "hi", "Hello", egregious=n < 5, channel="simulated") for n in range(10)]
    for lines, trained in ((made, True), ([*made, chat("real", "hi", "Hello")], False)):
        assert analyze(write_log(lines), tmp_path / "out", encoder="none").detector.trained is trained


def test_blanks_in_a_column_that_marks_only_fallbacks_are_answers(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("conversation,text,reply,fallback\n1,a,b,true\n2,c,d,\n3,e,f,\n4,g,h,\n")
    assert analyze(log, tmp_path / "out", encoder="none").advice.summary.usage.fallback_rate == 0.25


def test_nodes_without_a_graph_cannot_be_judged(tmp_path, write_log, read_table):
    usage = analyze(write_log([{"conversation": "a", "nodes": ["x"]}]), tmp_path / "out").advice.summary.usage
    assert (usage.flagged_rate, usage.lost_rate, usage.fallback_rate) == (None, None, None)
    [node] = read_table(tmp_path / "out" / "nodes.csv")
    assert list(node.values())[3:] == ["1", "", "", "", "", ""]


def test_a_failed_write_leaves_the_folder_as_it_was(tmp_path, write_log, chat, monkeypatch):
    output = tmp_path / "out"
    write_log(["mine"], "out/notes.txt")
    analyze(write_log([chat("a", "hi")]), output)
    before = contents(output)
    assert before.keys() == {*OUTPUTS, "notes.txt"}

    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setitem(outputs.TABLES, "vectors.csv", full_disk)
    with pytest.raises(OSError, match="No space"):
        analyze(write_log([chat("b", "bye")]), output)
    assert contents(output) == before


def test_the_command_reports_on_one_bot_without_vectors(tmp_path, write_log, chat, dimmi_cli):
    log = write_log([chat("a", "useless", "I did not understand.", channel="simulated")])
    done = dimmi_cli("analyze", log, "-o", tmp_path / "out")
    assert "1 bot, 1 conversation (1 simulated), 1 turn" in done.stdout
    page = contents(tmp_path / "out")["report.html"]
    assert all(fact in page for fact in ("Simulated traffic", "at least two bots", "The user was frustrated"))


def test_the_command_exits_2_on_a_missing_log(tmp_path, dimmi_cli):
    done = dimmi_cli("analyze", tmp_path / "absent.jsonl", "-o", tmp_path / "out", code=2)
    assert "absent.jsonl: no such file" in done.stderr
