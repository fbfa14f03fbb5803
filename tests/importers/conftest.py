import json

import pytest

import dimmi
from dimmi.bot.examples import dataset_of


@pytest.fixture(scope="session")
def write_export(tmp_path_factory):
    """Writes a folder from {path: a text, bytes or JSON}."""

    def write(files):
        folder = tmp_path_factory.mktemp("export")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return folder

    return write


class Brought:
    """An imported bot: its `report`, its `file`, and all its YAML as `text`."""

    def __init__(self, source, folder, **options):
        self.report, self.folder = dimmi.import_bot(source, folder, **options), folder
        self.bot = dimmi.read_bot(folder)
        self.file = self.bot.file
        self.text = "".join(path.read_text("utf-8") for path in sorted(folder.glob("*.yml")))
        self.losses = [f"{loss.where}: {loss.what}" for loss in self.report.losses]

    def examples(self, intent):
        """Each as its text, and the words of each slot."""
        return [
            (example.text, {slot.slot: example.text[slot.start : slot.end] for slot in example.slots})
            for example in dataset_of(self.bot).examples
            if example.intent == intent
        ]


@pytest.fixture(scope="session")
def bring(write_export, tmp_path_factory):
    """Imports a path, or the files that `write_export` takes."""

    def run(source, folder=None, **options):
        source = write_export(source) if isinstance(source, dict) else source
        return Brought(source, folder or tmp_path_factory.mktemp("imported") / "bot", **options)

    return run
