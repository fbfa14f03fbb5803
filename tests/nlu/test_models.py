import json
import shutil
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import dimmi

EXAMPLES = """\
text,intent
"play [Slow River](song), please",play
put on [Paper Boats](song),play
I want to hear [Yellow Moon](song),play
stop the music,stop
pause it,stop
who wrote Hamlet,oos
"""
TEXTS = ["play Glass Garden", "stop that", "what a day", "put on some Paper Boats"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, dimmi_cli):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "examples.csv").write_text(EXAMPLES)
    dimmi_cli("train", folder / "examples.csv", "-o", folder / "model")
    return folder


def test_training_twice_gives_the_same_answers_and_saving_keeps_them(trained):
    again, loaded = dimmi.train(trained / "examples.csv"), dimmi.load(trained / "model")
    assert [again.parse(text) for text in TEXTS] == [loaded.parse(text) for text in TEXTS]


def test_a_result_does_not_depend_on_the_other_rows(trained, dimmi_cli):
    def parse(texts):
        stdin = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        return dimmi_cli("parse", trained / "model", stdin=stdin).stdout.splitlines()

    assert parse(TEXTS) == parse(["a much longer sentence " * 20, *reversed(TEXTS)])[:0:-1]


def test_parse_prints_the_documented_fields(trained, dimmi_cli):
    heard = json.loads(dimmi_cli("parse", trained / "model", "play Slow River").stdout)
    assert heard["intent"] == "play"
    assert heard["ranking"][0] == {"intent": "play", "confidence": heard["confidence"]}
    assert heard["slots"] == [{"start": 5, "end": 15, "slot": "song", "value": "Slow River"}]


def test_parse_names_the_line_that_is_not_json(trained, dimmi_cli):
    done = dimmi_cli("parse", trained / "model", stdin='{"text": "stop"}\nstop\n', code=2)
    assert done.stderr.startswith("standard input:2: this line is not JSON")


def test_slots_are_served_without_jax(trained):
    program = f"""
import sys, dimmi
assert dimmi.load({str(trained / "model")!r}).parse("play Slow River").slots
print([name for name in ("jax", "optax", "sklearn", "scipy") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_model_is_json_and_safetensors_with_a_format(trained):
    assert sorted(path.name for path in (trained / "model").iterdir()) == [
        "model.json",
        "weights.safetensors",
    ]
    assert json.loads((trained / "model" / "model.json").read_text())["format"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('{"format": 99}', "needs a newer dimmi"),
        ('{"format": 1', "damaged"),
        ("[]", "damaged"),
        pytest.param("[" * 100_000, "damaged", id="deep"),
    ],
)
def test_a_model_that_cannot_be_read_says_why(tmp_path, settings, message):
    (tmp_path / "model.json").write_text(settings)
    (tmp_path / "weights.safetensors").touch()
    with pytest.raises(dimmi.DimmiError, match=message):
        dimmi.load(tmp_path)


def test_a_strangers_model_runs_no_code(trained, tmp_path):
    model = shutil.copytree(trained / "model", tmp_path / "model")
    (model / "weights.safetensors").write_bytes(
        f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.".encode()
    )  # A pickle.
    with pytest.raises(dimmi.DimmiError, match="damaged"):
        dimmi.load(model)
    assert not (tmp_path / "ran").exists()


def test_bots_share_one_encoder(travel, model_of):
    other = model_of("intents: {a: good morning, b: see you}\n")
    for model in (travel, other):
        model.parse("is anyone there")
    assert other.network.encoder is travel.network.encoder


def test_a_model_never_replaces_other_files(trained):
    with pytest.raises(dimmi.DimmiError, match="would be lost"):
        dimmi.train(trained / "examples.csv", trained)
    assert (trained / "examples.csv").read_text() == EXAMPLES


def test_parsing_uses_one_blas_thread_and_leaves_the_host_programs_setting(travel):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    class Spy(dict):
        def items(self):
            during.append(threads())
            return super().items()

    during = []
    with threadpool_limits(2, "blas"):
        travel.parse("a train to Oulx", lists=Spy(city={"Oulx": []}))
        assert (during[0], threads()) == ({1}, {2})
