"""The manual is complete, and names only what exists."""

import inspect
import re
from dataclasses import fields
from pathlib import Path

from typer.main import get_command

import dimmi
from dimmi.cli import app
from dimmi.server.settings import Settings
from dimmi.store.tables import metadata

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]
TEXTS = {page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8") for page in PAGES}
COMMANDS = get_command(app).commands


def test_every_link_between_pages_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?sm)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            text = target.read_text(encoding="utf-8") if anchor and target.exists() else ""
            headings = [
                re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-")
                for line in re.findall(r"(?m)^#+ (.*)", text)
            ]
            if not target.exists() or (anchor and anchor not in headings):
                broken.append((page.name, file, anchor))
    assert broken == []


def test_the_readmes_bot_does_what_the_readme_says(write_bot):
    [yaml] = re.findall(r"(?sm)^```yaml\n(.*?)^```", TEXTS["README.md"])
    texts = ["xqzv plk", "can I book a table", "two", "no, three", "when do you open?", "2 March 2031"]
    with dimmi.Runtime(write_bot(yaml)) as runtime:
        turns = [runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn for text in texts]
    assert turns[0].outcome == "fallback"
    assert [reply.text for reply in turns[4].replies] == ["We open from 12:00 to 23:00.", "Which day?"]
    assert turns[5].replies[-1].text == "Booked for 3 on 2 March."


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\((docs/[^)#]*\.md)", TEXTS["README.md"].partition("## Manual")[2]))
    assert listed == TEXTS.keys() - {"README.md", "CHANGELOG.md"}


def test_every_command_option_and_variable_is_described():
    assert set(re.findall(r"(?m)^\| `dimmi (\w+)", TEXTS["docs/commands.md"])) == COMMANDS.keys()
    written = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", "".join(TEXTS.values())))
    options = [{*each.opts, *each.secondary_opts} for command in COMMANDS.values() for each in command.params]
    assert [names for names in options if min(names).startswith("-") and not names & written] == []
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    variables = set(re.findall(r'"(DIMMI_[A-Z_]+)"', source))
    assert variables == set(re.findall(r"DIMMI_[A-Z_]+", TEXTS["docs/commands.md"]))


def test_every_command_and_option_in_the_manual_exists():
    blocks = "".join(re.findall(r"(?sm)^```.*?^```\n|`[^`\n]*`", "".join(TEXTS.values())))
    uses = re.findall(r"(?m)(?:`|^(?:\$ |[A-Z_]+=\S+ )?)dimmi ([a-z]\w+)([^`#\n|]*)", blocks)
    assert len(uses) > 100
    unknown = []
    for name, rest in uses:
        known = {option for each in COMMANDS[name].params for option in each.opts + each.secondary_opts}
        unknown += [(name, flag) for flag in re.findall(r"[ \[](--?[a-z][\w-]*)", rest) if flag not in known]
    assert unknown == []


def test_the_python_page_has_every_public_name_with_its_arguments():
    rows = "\n".join(re.findall(r"(?m)^\|.*", TEXTS["docs/python.md"]))
    described = dict(re.findall(r"`dimmi\.(\w+)(?:\((.*?)\))?`", rows))
    assert {*described, "DimmiError"} == set(dimmi.__all__)
    for name, arguments in described.items():
        if inspect.isfunction(function := getattr(dimmi, name)):
            real = list(inspect.signature(function).parameters)
            assert arguments == ", ".join(real).replace("options", "..."), name
    assert {field.name for field in fields(Settings)} <= set(re.findall(r"`(\w+)`", rows))


def test_every_file_and_package_that_the_manual_names_exists():
    named = re.findall(
        r"(?:`|python |pytest )((?:src|tests|benchmarks)/[\w/.]+\.py)", "".join(TEXTS.values())
    )
    named += [f"src/{path}" for path in re.findall(r"`([\w.]+/[\w/.]+)`", TEXTS["docs/papers.md"])]
    assert len(named) > 50
    assert [path for path in named if not (ROOT / path).exists()] == []
    packages = {path.parent.name for path in (ROOT / "src/dimmi").glob("*/__init__.py")}
    assert packages <= set(re.findall(r"`(\w+)`", TEXTS["docs/architecture.md"]))
    assert metadata.tables.keys() <= set(re.findall(r"`(\w+)`", TEXTS["docs/formats.md"]))
