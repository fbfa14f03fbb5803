"""Schemathesis makes requests, sound and unsound, from the server's own description of its API."""

import os
import subprocess
import sys

import pytest

BOT = """
    disclose: false
    dialog: [{set: {last: "{{ text }}"}, say: "{{ text }} {{ plan }} {{ message.location }}"}]
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Most requests name the bot that exists, or they would all end at a 404.
SETTINGS = """
    [dictionaries.bots]
    values = ["echo"]
    [parameters]
    "query.wait" = 0
    "path.bot" = {dictionary = "bots", probability = 0.9}
"""


@pytest.mark.parametrize(
    ("database", "phases", "examples"),
    [
        ("postgresql", "fuzzing", 15),  # The stricter of the two about what it stores.
        pytest.param("sqlite", "coverage,fuzzing", 300, marks=pytest.mark.slow),
        pytest.param("postgresql", "coverage,fuzzing", 300, marks=pytest.mark.slow),
    ],
    indirect=["database"],
)
def test_no_request_meets_a_server_error_or_an_answer_that_is_not_described(
    serving, write_bot, database, tmp_path, phases, examples
):
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    (tmp_path / "channels.yml").write_text("echo: {web: {}}")
    options = ["--rate", "0", "--channels", tmp_path / "channels.yml"]
    with serving([write_bot(BOT, name="echo")], database, *options, DIMMI_TOKEN="sesame") as client:
        run = [sys.executable, "-m", "schemathesis.cli", "run", f"{client.base_url}/openapi.json"]
        run += ["--seed=1", f"--max-examples={examples}", f"--phases={phases}", f"--checks={CHECKS}"]
        run += ["--header=Authorization: Bearer sesame", "--generation-database=none"]
        environment = os.environ | {"NO_PROXY": "127.0.0.1"}
        done = subprocess.run(run, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "dimmi_turns_total" in client.get("/metrics").text
