import sqlite3
from contextlib import closing

import pytest

from ledger import Campaign
from ledger.storage.store import CACHES
from projections import history, status


@pytest.fixture
def played(table):
    return table.given("add Ida --st 20", "hit Ida chest 3", "hit Ida head 2", "undo", "amend 3 hit Ida chest 4")


@pytest.fixture
def sql(played):
    with closing(sqlite3.connect(played.campaign.path, isolation_level=None)) as connection:
        yield connection.execute


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET note = 'x' WHERE entry = 3",
        "DELETE FROM entries WHERE entry = 6",
        "INSERT OR REPLACE INTO entries SELECT * FROM entries WHERE entry = 3",
        "INSERT INTO entries SELECT 9, format, recorded, command, note, events, rewrite, key, request, hash,"
        " action, author FROM entries WHERE entry = 3",
    ],
)
def test_the_log_refuses_to_change_even_through_plain_sql(sql, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(statement)


def test_the_file_has_a_rollback_journal_and_each_commit_is_synced(played):
    file, pragmas = played.campaign._store.file, ("journal_mode", "synchronous", "fullfsync")
    with file.reading():
        assert [file.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas] == ["delete", 2, 1]


def test_the_view_shows_the_events_that_stand(sql):
    query = "SELECT entry, who, location, json_extract(data, '$.damage') FROM events WHERE event = 'hit'"
    assert sql(query).fetchall() == [(3, "Ida", "chest", 4)]


@pytest.mark.parametrize("doomed", [*([name] for name in CACHES), list(CACHES)], ids=" ".join)
def test_deleting_caches_loses_nothing(played, sql, doomed):
    before = status(played.campaign), history(played.campaign, "Ida")
    for name in doomed:
        sql(f"DROP TABLE {name}")
    with Campaign.open(played.campaign.path) as again:
        assert (status(again), history(again, "Ida")) == before


def test_caches_of_another_version_are_remade(played, sql):
    before = status(played.campaign)
    sql("UPDATE cache_info SET version = 0")
    sql("DELETE FROM timeline WHERE position = 2")
    with Campaign.open(played.campaign.path) as again:
        assert status(again) == before
