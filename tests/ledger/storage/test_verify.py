import os
from pathlib import Path

import pytest

from tests.support.damage import tamper

FILE = "campaign.db"
ENTRIES = 303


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
    assert last.endswith(f'"hash":"{verdict["hash"]}"}}')


@pytest.mark.parametrize(
    ("statement", "because"),
    [
        ("UPDATE entries SET events = replace(events, 'lore', 'lure') WHERE entry >= 100", "does not match its hash"),
        ("UPDATE entries SET recorded = '1999-01-01T00:00:00+00:00' WHERE entry = 100", "does not match its hash"),
        ("UPDATE entries SET events = x'ff00' WHERE entry = 100", "does not match its hash"),
        ("DELETE FROM entries WHERE entry = 100", "is missing"),
    ],
)
def test_the_first_bad_entry_is_named_and_a_fork_rescues_all_before_it(game, statement, because):
    sound = game("export --format jsonl").splitlines()[:99]
    tamper(FILE, statement)
    game.fails("verify", f"entry 100 {because}")
    game.fails("verify --rebuild", "--at 99` rescues")
    game.fails("fork whole.db", "--at 99 rescues")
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
