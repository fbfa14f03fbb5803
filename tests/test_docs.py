import re
from pathlib import Path

import dimmi

ROOT = Path(__file__).parents[1]


def test_every_link_between_pages_leads_to_a_file_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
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
    [yaml] = re.findall(r"(?sm)^```yaml\n(.*?)^```", (ROOT / "README.md").read_text(encoding="utf-8"))
    texts = ["xqzv plk", "can I book a table", "two", "no, three", "when do you open?", "2 March 2031"]
    with dimmi.Runtime(write_bot(yaml)) as runtime:
        turns = [runtime.send("bot", dimmi.Message(conversation="c", text=text)).turn for text in texts]
    assert turns[0].outcome == "fallback"
    assert [reply.text for reply in turns[4].replies] == ["We open from 12:00 to 23:00.", "Which day?"]
    assert turns[5].replies[-1].text == "Booked for 3 on 2031-03-02."
