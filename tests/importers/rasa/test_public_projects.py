import re
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "rasa_stories.py"


@pytest.mark.slow
def test_the_stories_of_public_projects_replay(data):
    projects = sorted((data / "bots/rasa").glob("*/"))
    command = [sys.executable, BENCHMARK, "--only", "stories", *projects]
    means = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    training, test = map(float, re.findall(r"([\d.]+)%", means))
    assert training >= 98
    assert test >= 90
