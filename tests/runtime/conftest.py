import pytest

import dimmi


@pytest.fixture(scope="module")
def folder(request, write_bot):
    """The bot of the test module's BOT and ACTIONS."""
    return write_bot(request.module.BOT, {"actions.py": request.module.ACTIONS})


@pytest.fixture
def runtime(folder, database):
    with dimmi.Runtime(folder, database) as runtime:
        yield runtime
