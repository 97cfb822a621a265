import gc
import itertools
import os
import sys
from contextlib import ExitStack, suppress

import pytest

# Without cached bytecode, each process that a test starts would compile the product anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
pytest.register_assert_rewrite("tests.support")

from ledger import Campaign, fork  # noqa: E402
from tests.support.shell import Shell  # noqa: E402
from tests.support.table import Table  # noqa: E402


def pytest_configure():
    """Keep the tests' files in memory, where there is room. Those of durability/ stay on the disk."""
    if sys.platform == "linux" and "TMPDIR" not in os.environ:
        with suppress(OSError):
            memory = os.statvfs("/dev/shm")
            if memory.f_bavail * memory.f_frsize > 2**31 and not memory.f_flag & (os.ST_NOEXEC | os.ST_RDONLY):
                os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


@pytest.hookimpl(optionalhook=True, wrapper=True)
def pytest_xdist_auto_num_workers():
    """Two more than there are cores, since many tests wait for a timer, a lock or the page."""
    workers = yield
    return workers if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else workers + 2


def pytest_collection_finish():
    gc.freeze()  # what has been imported lasts to the end
    gc.set_threshold(50_000)


@pytest.fixture
def new_table(tmp_path):
    numbers = itertools.count()
    with ExitStack() as stack:

        def make(path=None, seed=1, game=None):
            fresh = tmp_path / f"table{next(numbers)}.db"
            campaign = Campaign.open(path) if path else Campaign.create(fresh, name="Test", seed=seed, game=game)
            return Table(stack.enter_context(campaign))

        yield make


@pytest.fixture
def table(new_table):
    return new_table()


@pytest.fixture
def copy_of(new_table, tmp_path):
    def copy(table):
        fork(table.campaign.path, path := tmp_path / "copy.db")
        return new_table(path)

    return copy


@pytest.fixture
def wounds(tmp_path, monkeypatch, capsys):
    """The command line, run in this process, in an empty folder."""
    folder = tmp_path / "folder"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("WOUNDS_CAMPAIGN", raising=False)
    return Shell(capsys)
