"""Follows the manual as a reader would: each page's commands and programs, in order, in a folder of its own.

A `sh` block's lines must succeed. A `console` block's must also print what is shown, with `...` for what is
left out. A block that starts with `# PATH` is saved there, and any other `python` block is run. Only `make` and the
benchmarks are passed over.
"""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import polars as pl
import pytest

import dimmi

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TEXTS = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
TUTORIAL = TEXTS.pop("docs/tutorial.md")
PORTS = {"serve": 8000, "gateway": 8000, "studio": 8001}


class Reader:
    """A terminal in a folder. A server takes a free port, which then stands for the manual's."""

    def __init__(self, folder, eventually, stack):
        self.folder, self.eventually, self.stack, self.addresses = folder, eventually, stack, {}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.variables = os.environ | {"PATH": path, "NO_PROXY": "*", "no_proxy": "*"}

    def follow(self, text):
        for kind, block in re.findall(r"(?sm)^```(\w+)\n(.*?)^```", text):
            if named := re.match(r"# (\S+/\S+)\n", block):
                (self.folder / named[1]).parent.mkdir(exist_ok=True)
                (self.folder / named[1]).write_text(block, encoding="utf-8")
            elif kind == "python":
                self.run("python -", f"import dimmi\n{self.local(block)}")
            elif kind == "console":
                for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
                    self.expect(command, shown)
            elif kind == "sh":
                for line in block.splitlines():
                    if command := re.sub(r"(^| +)(#.*|&)$|^(make |python benchmarks/).*", "", line):
                        # A chat holds the conversation that the page shows.
                        chat = (
                            re.search(r"(?sm)^```text\n(you> .*?)^```", text) if " chat " in command else None
                        )
                        self.expect(command, chat[1].replace("bot> ", "...> ") if chat else "")

    def expect(self, command, shown):
        typed = "".join(re.findall(r"(?m)^you> (.*\n)", shown)) or "hello\n"
        printed = re.sub(r"\*\*|(?<=\])\(http\S*\)", "", self.type(self.local(command), typed))
        lines = [re.escape(line) for line in shown.splitlines() if not line.startswith("you> ")]
        pattern = "(?s:.*?)".join(f"^{line}$".replace(re.escape("..."), ".*") for line in lines)
        assert re.search(pattern, printed, re.MULTILINE), f"$ {command}\n{printed}"

    def type(self, command, typed):
        if exported := re.fullmatch(r"export (\w+)=(.*)", command):
            self.variables[exported[1]] = self.run(f"printf %s {exported[2]}")
        elif server := re.search(r"dimmi (serve|gateway|studio) ", command):
            self.start(command, PORTS[server[1]])
        else:
            return self.run(re.sub("^curl ", "curl --fail ", command), typed)
        return ""

    def run(self, command, typed=""):
        options = {"cwd": self.folder, "env": self.variables, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run(["bash", "-c", command], input=typed, **options)
        assert done.returncode == 0, f"$ {command}\n{done.stdout}{done.stderr}"
        return done.stdout

    def start(self, command, port):
        core, log = "--gateway" in command, self.folder / f"server{len(list(self.folder.iterdir()))}.log"
        line = f"exec env {command} {'' if core else '--port 0'} 2> {shlex.quote(str(log))}"
        log.touch()
        process = subprocess.Popen(["bash", "-c", line], cwd=self.folder, env=self.variables)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        found = self.eventually(lambda: re.search(r"//(127\.0\.0\.1:\d+)", log.read_text()) or process.poll())
        assert process.poll() is None, f"$ {command}\n{log.read_text()}"
        self.addresses[port] = found[1]

    def local(self, text):
        """A page that calls a server which it has not started fails here, and calls no stranger."""
        return re.sub(r"127\.0\.0\.1:(\d+)", lambda address: self.addresses[int(address[1])], text)


@pytest.fixture
def reader(tmp_path, eventually):
    with ExitStack() as stack:
        yield Reader(tmp_path, eventually, stack)


def test_the_tutorial_works_from_start_to_end(reader, chromium, eventually):
    from playwright.sync_api import expect, sync_playwright

    before, _, after = TUTORIAL.partition("Open <http://127.0.0.1:8001/>")
    reader.follow(before)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(reader.local("http://127.0.0.1:8001/"))
        page.get_by_role("link", name="Inbox", exact=True).click()
        expect(page.locator(".current textarea")).to_have_value("is there wifi?", timeout=60_000)
        page.wait_for_load_state()
        page.keyboard.press("N")
        page.get_by_label("Name of the new intent").fill("wifi")
        page.get_by_label("The bot's reply").fill("Yes, it is free.")
        page.get_by_role("button", name="Create intent").click()
        expect(page.locator("#draft li")).to_have_count(1, timeout=60_000)
        page.keyboard.press("R")
        expect(page.locator(".diff .added").first).to_be_visible(timeout=120_000)
        page.wait_for_load_state()
        page.keyboard.press("P")
        expect(page.get_by_text("1 example published")).to_be_visible(timeout=60_000)
    version = dimmi.read_bot(reader.folder / "cafe").version
    eventually(lambda: version in reader.type(reader.local("curl -s http://127.0.0.1:8000/api/bots"), ""))
    reader.follow(after)
    assert (reader.folder / "report/report.html").is_file()


@pytest.fixture(scope="module")
def samples(tmp_path_factory, data):
    """A folder with each file that the manual supposes its reader to have."""
    folder, exports = tmp_path_factory.mktemp("samples"), data / "bots"
    for name in ("my-bot", "desk", "shop", "bots/shop"):
        dimmi.init(folder / name)
    dimmi.init(folder / "bots/bank", "bank")
    with dimmi.Runtime(folder / "shop", folder / "dimmi.db") as runtime:
        for text in ("any news of my parcel", "hello", "zzz qqq"):
            runtime.send("shop", dimmi.Message(conversation=text, text=text))
    for seed, name in enumerate(("logs", "january", "this-week")):
        bots = list((folder / "bots").iterdir())
        dimmi.simulate(bots, folder / name / "log.jsonl", conversations=40, nlu="meant", seed=seed)
    logged = map(json.loads, (folder / "logs/log.jsonl").read_text(encoding="utf-8").splitlines())
    labels = pl.DataFrame(
        [{name: row[name] for name in ("bot", "conversation", "egregious")} for row in logged]
    )
    labels.write_csv(folder / "labels.csv")
    chats = pl.DataFrame({"conversation": ["1", "1"], "role": ["user", "bot"], "text": ["hi", "Hello."]})
    chats.write_excel(folder / "chats.xlsx")

    places = ("Lingotto", "Porta Susa", "the airport", "the stadium", "Via Po")
    rows = [(f"a bike from [{a}](from) to [{b}](to)", "trip") for a in places for b in places[:2] if a != b]
    rows += [
        (f"{start} {day}", "hours") for start in ("are you open", "hours for") for day in ("today", "Monday")
    ]
    for name in ("examples", "test"):
        examples = pl.DataFrame(rows, ["text", "intent"], orient="row")
        examples.write_csv(folder / f"{name}.csv")
        examples.write_ndjson(folder / f"{name}.jsonl")
    dimmi.train(folder / "examples.csv", folder / "model")

    prose = "the king is a man and the queen is a woman\n" * 9
    (folder / "novels.txt.gz").write_bytes(gzip.compress(prose.encode()))
    texts = {
        "letters.txt": prose,
        "questions.txt": "man king woman queen\n",
        "glove.6B.100d.txt": "man 1 0 0\nking 1 1 0\nwoman 0 0 1\nqueen 0 1 1\nbike 1 1 1\n",
        "chats.csv": "Ref,who,Words,time\n1,user,hi,01/02/2027 10:00\n1,Eva,Hello.,01/02/2027 10:01\n",
        "channels.yml": "desk: {web: {}}",
        "faq.csv": re.search(r"(?s)```csv\n(.*?)```", TEXTS["docs/importing.md"])[1],
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")

    (folder / "skills").mkdir()
    for name, source in {
        "skill.json": "watson_logs/car-dashboard/skill.json",
        "skills/one.json": "watson/appconnect-lookup.json",
        "app.json": "luis/travel-agent-v2.json",
        "trackers.json": "rasa_trackers/tracker_moodbot.json",
    }.items():
        shutil.copyfile(exports / source, folder / name)
    watson = gzip.decompress((exports / "watson_logs/car-dashboard/logs.json.gz").read_bytes())
    (folder / "watson-logs").mkdir()
    for name in ("logs.json", "watson-logs/page-1.json"):
        (folder / name).write_bytes(watson)
    shutil.copytree(exports / "rasa/example-formbot", folder / "my-project")
    for name in ("agent", "export"):
        shutil.make_archive(folder / name, "zip", exports / "dialogflow/bike-shop")
    return folder


@pytest.mark.parametrize(
    "page", [name for name, text in TEXTS.items() if re.search("```(sh|console|py)", text)]
)
def test_a_pages_commands_and_programs_work(reader, samples, page):
    made = re.findall(r'(?m)^(?:\$ )?dimmi(?:\.init\("| init | .* -o )([\w.-]+)', TEXTS[page])
    shutil.copytree(
        samples, reader.folder, ignore=lambda at, _: made * (at == str(samples)), dirs_exist_ok=True
    )
    reader.follow(TEXTS[page])
