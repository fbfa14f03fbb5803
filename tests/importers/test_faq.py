import zipfile

import pytest
import xlsxwriter

import dimmi

SHEET = """Question,Answer
When are you open?,From 9 to 5.
What are your opening hours?,From 9 to 5.
How do I return an item?,Send it back within 30 days.
How much does delivery cost?,"It is free, {{ always }}: order #1."
How long does delivery take?,Two days.
Can I pay by card?,We take every card.
"""


@pytest.fixture(scope="module")
def ask(bring):
    with dimmi.Runtime(bring({"faq.csv": SHEET}).folder) as runtime:
        yield lambda name, **message: runtime.send("bot", dimmi.Message(conversation=name, **message)).turn


def test_rows_that_share_an_answer_merge(bring):
    bot = bring({"faq.csv": SHEET})
    assert (bot.report.platform, bot.report.intents, bot.report.examples, bot.losses) == ("faq", 5, 6, [])
    assert len(bot.examples("when_are_you_open")) == 2


def test_a_question_in_other_words_gets_its_answer_as_written(ask):
    assert (
        ask("a", text="what is the cost of delivery").replies[0].text == "It is free, {{ always }}: order #1."
    )


def test_an_unsure_bot_offers_the_nearest_questions(ask):
    buttons = {button.label: button.value for button in ask("b", text="delivery").replies[-1].buttons}
    assert buttons.keys() >= {"How much does delivery cost?", "How long does delivery take?"}
    assert ask("b", button=buttons["How long does delivery take?"]).replies[0].text == "Two days."


def test_a_rerun_takes_the_sheets_edits_and_keeps_the_owners(bring):
    folder = bring({"faq.csv": SHEET}).folder
    with (folder / "bot.yml").open("a") as file:
        file.write("welcome: Ask away.\n")
    bot = bring(
        {"faq.csv": SHEET.replace("Two days", "A week").replace("Can I pay by card?", "Cards?")}, folder
    )
    assert bot.file.welcome[0].text == "Ask away."
    assert bot.bot.nodes["how_long_does_delivery_take"].say[0].text == "A week."
    assert list(bot.file.intents)[-2:] == ["how_long_does_delivery_take", "cards"]


def test_each_row_that_is_left_out_is_listed_with_its_line(bring):
    sheet = "Domanda;Risposta;Note\nDove siete?;A Roma;x\nChe orari fate?;\ndove siete;A Bari\n;Boh\n"
    bot = bring({"faq.csv": sheet})
    assert bot.losses == [
        'column "note": only questions and answers are read.',
        'faq.csv:3: "Che orari fate?", which has no answer.',
        'faq.csv:4: "dove siete", which has another answer at faq.csv:2.',
        "faq.csv:5: an answer without a question.",
    ]


@pytest.mark.parametrize(
    ("question", "language"),
    [("Wie kann ich zahlen?", "de"), ("返品はできますか", "ja"), ("可以退货吗", "zh"), ("Come again?", "en")],
)
def test_a_sheets_language_is_guessed_unless_it_is_given(bring, question, language):
    sheet = {"faq.csv": f"question,answer\n{question},OK\n"}
    assert (bring(sheet).file.language, bring(sheet, language="nl").file.language) == ((language,), ("nl",))


def test_a_workbook_keeps_merged_cells_links_and_numbers(bring, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "faq.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Ask Ada before editing")
        sheet = book.add_worksheet("FAQ")
        sheet.write("B1", "Our FAQ")
        sheet.write_column("B3", ["Question", "Where are you?", "What is your address?", "Terms?", "Seats?"])
        sheet.write("C3", "Answer")
        sheet.merge_range("C4:C5", "In Turin.")
        sheet.write_url("C6", "https://example.org/terms", string="Our terms")
        sheet.write("C7", 40)
    bot = bring(tmp_path / "faq.xlsx")
    answers = [node.say[0].text for node in bot.file.dialog if node.intent]
    assert answers == ["In Turin.", "[Our terms](https://example.org/terms)", "40"]
    assert (bot.report.examples, bot.losses) == (4, [])
    assert any("row 7" in notice.where and "format" in notice.what for notice in bot.report.notices)


def write_ods(path, *rows):
    """Each row is how often it is repeated, and its texts. Like LibreOffice, it pads them with empty cells."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell.format, texts))}'
        '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
        for times, *texts in rows
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="FAQ">{table}</table:table>')
    return path


def test_an_opendocument_sheet_is_read(bring, tmp_path):
    bot = bring(write_ods(tmp_path / "faq.ods", (1, "Question", "Answer"), (1, "Who?", "Us"), (10**6,)))
    assert bot.bot.nodes["who"].say[0].text == "Us"


def test_a_small_workbook_that_would_fill_the_memory_is_refused(bring, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "corner.xlsx") as book:
        book.add_worksheet().write("ZZ100000", "a stray cell")
    with xlsxwriter.Workbook(tmp_path / "shared.xlsx") as book:
        book.add_worksheet().write_column("A1", ["a" * 32_000] * 8000)
    write_ods(tmp_path / "repeated.ods", (10**6, "a" * 1000))
    for name in ("corner.xlsx", "shared.xlsx", "repeated.ods"):
        with pytest.raises(dimmi.DimmiError, match="its sheets span more than"):
            bring(tmp_path / name)


def test_a_qna_maker_export_is_a_sheet_beside_its_settings(bring):
    bot = bring(
        {"QnAs.tsv": "Question\tAnswer\tQnaId\nWho are you?\tA\\nshop\t1\n", "Settings.tsv": "Key\tValue\n"}
    )
    assert bot.bot.nodes["who_are_you"].say[0].text == "A\nshop"


def test_a_sheet_without_the_columns_says_what_it_needs(bring, write_export):
    with pytest.raises(dimmi.DimmiError, match='names the columns "question" and "answer"'):
        bring(write_export({"faq.csv": "Who?,Us\n"}) / "faq.csv")
