import itertools
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.support")

from ledger import Campaign, fork  # noqa: E402
from tests.support.shell import Shell  # noqa: E402
from tests.support.table import Table  # noqa: E402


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
