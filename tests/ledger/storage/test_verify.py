import json
import os
from pathlib import Path

import pytest

from tests.support.damage import overwrite, tamper

FILE = "campaign.db"
ENTRIES = 303
PAGE = 4096


@pytest.fixture
def game(wounds):
    """Long enough to have snapshots, a retired character, and many pages."""
    Path("long.txt").write_text("".join(f"note '{'lore ' * 100}{n}'\n" for n in range(ENTRIES - 8)))
    wounds("init", "add Ida --st 20", "add Orc --st 9", "hit Ida chest 3", "retire Orc", "hit Ida head 1", "undo")
    wounds("amend 4 hit Ida chest 4", "run long.txt")
    return wounds


def test_a_sound_file_passes_and_gives_the_hash_that_vouches_for_it(game):
    last = game("export --format jsonl").splitlines()[-1]
    verdict = game.json("verify")
    assert (verdict["entries"], verdict["bad_entry"], verdict["faults"]) == (ENTRIES, None, [])
    assert f'"hash":"{verdict["hash"]}"' in last


@pytest.mark.parametrize(
    ("statement", "because"),
    [
        ("UPDATE entries SET events = replace(events, 'lore', 'lure') WHERE entry >= 100", "does not match its hash"),
        ("UPDATE entries SET recorded = '1999-01-01T00:00:00+00:00' WHERE entry = 100", "does not match its hash"),
        ("UPDATE entries SET events = x'ff00' WHERE entry = 100", "does not match its hash"),
        ("DELETE FROM entries WHERE entry = 100", "is missing"),
        (
            "DELETE FROM entries WHERE entry >= 100",
            f"is missing: the caches show that the log once ran to entry {ENTRIES}",
        ),
    ],
)
def test_the_first_bad_entry_is_named_and_a_fork_rescues_all_before_it(game, statement, because):
    sound = game("export --format jsonl").splitlines()[:99]
    tamper(FILE, statement)
    game.fails("verify", f"entry 100 {because}")
    game.fails("verify --rebuild", "--at 99` rescues")
    game.fails("fork whole.db", "--at 99` rescues")
    assert not Path("whole.db").exists()
    game("fork rescued.db --at 99", "-c rescued.db verify")
    assert game("-c rescued.db export --format jsonl").splitlines() == sound


@pytest.mark.parametrize(
    ("cache", "statement"),
    [
        ("timeline", "UPDATE timeline SET clock = 7 WHERE position = 2"),
        ("snapshots", "UPDATE snapshots SET state = replace(state, 'Ida', 'Eve')"),
        ("snapshots", "UPDATE snapshots SET state = 'rubbish'"),
        ("departed", "DELETE FROM departed"),
        ("undone", "DELETE FROM undone"),
        ("corrections", "DELETE FROM corrections"),
        ("displaced", "DELETE FROM displaced"),
        ("departed", "DROP INDEX departed_by_until"),
        ("events", "DROP VIEW events"),
    ],
)
def test_a_wrong_cache_is_found_and_remade(game, cache, statement):
    before = game("status --json")
    tamper(FILE, statement)
    game.fails("verify", f"the cache `{cache}` differs")
    assert "remade" in game("verify --rebuild")
    assert game("verify", "status --json") == before


def test_a_file_cut_short_is_named_as_damaged_and_its_start_is_rescued(game):
    sound = game("export --format jsonl").splitlines()
    os.truncate(FILE, Path(FILE).stat().st_size * 2 // 3)
    left = Path(FILE).read_bytes()
    game.fails("status", "is damaged")
    game.fails("hit Ida chest 1", "is damaged")
    assert Path(FILE).read_bytes() == left
    verdict = game.attempt("verify")
    good = int(verdict.err.split("--at ")[1].split("`")[0])
    assert (verdict.code, 50 < good < ENTRIES) == (1, True)
    game(f"fork rescued.db --at {good}", "-c rescued.db verify")
    assert game("-c rescued.db export --format jsonl").splitlines() == sound[:good]


def test_opening_does_not_erase_the_sign_that_the_newest_entries_are_lost(game):
    tamper(FILE, "DELETE FROM entries WHERE entry > 300")
    for line in ("status", "note more", "verify"):
        game.fails(line, "entry 301 is missing")


def test_a_good_backup_is_not_replaced_by_one_that_could_not_be_imported(game):
    game("export -o backup.jsonl")
    good = Path("backup.jsonl").read_bytes()
    tamper(FILE, "UPDATE entries SET note = 'forged' WHERE entry = 100")
    game.fails("export -o backup.jsonl", "campaign.db: entry 100 does not match its hash")
    assert Path("backup.jsonl").read_bytes() == good


def test_whichever_page_is_wiped_the_advice_leads_to_a_sound_file(game):
    whole, sound, advice = Path(FILE).read_bytes(), game("export --format jsonl").splitlines(), set()
    for page in range(2, len(whole) // PAGE, 5):
        Path(FILE).write_bytes(whole)
        overwrite(FILE, page * PAGE, bytes(PAGE))
        result = game.attempt("verify --rebuild --json")
        assert result.out, (page, result.err)
        verdict = json.loads(result.out)
        if verdict["bad_entry"] == 1:
            assert "restore a backup" in verdict["faults"][0]
            continue
        at = f" --at {verdict['entries']}" if verdict["bad_entry"] else ""
        assert f"`wounds fork NEW_FILE{at}`" in " ".join(verdict["faults"])
        game(f"fork {page}.db{at}", f"-c {page}.db verify")
        assert game(f"-c {page}.db export --format jsonl").splitlines() == sound[: verdict["entries"]]
        advice.add(bool(at))
    assert advice == {True, False}


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        (b"TRIGGER entries_only_grow BEFORE", b"TRIGGER entries_only_grow BEFOUL"),
        (b"esce((SELECT max", b"esce((SELECT min"),
    ],
)
def test_damage_to_the_schema_is_found_and_a_fork_loses_nothing(game, sound, broken):
    # Every copy: some builds of SQLite leave a stale one in free space.
    Path(FILE).write_bytes(Path(FILE).read_bytes().replace(sound, broken))
    game.fails("verify", "the log is whole")
    assert f"{ENTRIES} entries" in game("fork new.db", "-c new.db verify")


def test_damage_that_trips_a_reader_is_named_and_a_bug_is_not_hidden(game, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr("projections.sessions", None)
        game("session list")
    tamper(FILE, "UPDATE entries SET recorded = 'teatime' WHERE entry = 1")
    game.fails("log", "campaign.db is damaged: entry 1 does not match its hash")
