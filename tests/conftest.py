import os
import subprocess
import sys
from pathlib import Path

import pytest

DATA = Path(os.environ.get("DIMMI_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Each run trains its own models. Encoders, which are slow to fetch, are shared with the user's cache."""
    from dimmi.nlu.encoder import cache_folder

    encoders, cache = cache_folder() / "encoders", tmp_path_factory.mktemp("cache")
    encoders.mkdir(parents=True, exist_ok=True)
    (cache / "encoders").symlink_to(encoders)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIMMI_CACHE", str(cache))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets. CI must have it; elsewhere its tests skip."""
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no data sets at {DATA}; set DIMMI_DATA")
    return DATA


@pytest.fixture(scope="session")
def dimmi_cli():
    """Runs the real program: `dimmi_cli("parse", model, stdin="...")`. `code` is the exit status to expect."""

    def run(*arguments, stdin="", code=0, **options):
        command = [sys.executable, "-m", "dimmi", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == code, done.stderr
        assert code == 0 or "Traceback" not in done.stderr
        return done

    return run
