"""A second game, played beside classic in one process, with no line for it in the projections or the programs."""

import json
from pathlib import Path

import pytest

from ledger import BadFile, Campaign, verify
from ledger.games import catalog
from tests.games import toy
from wounds.chat import reply


@pytest.fixture
def both(wounds):
    wounds("init", "add Peter --hits 23", "hit Peter la 29")
    wounds("-c toy.db init --game toy", "-c toy.db add Ann --nerve 5", "-c toy.db add Ghost --hidden")
    return lambda *lines: wounds(*(f"-c toy.db {line}" for line in lines))


def test_it_is_short():
    assert len([line for line in Path(toy.__file__).read_text().splitlines() if line]) < 60


def test_each_campaign_has_its_own_games_commands_and_status(both, wounds):
    assert "Ghost scares Ann: 2 nerve gone." in both("scare Ann 2 --by Ghost")
    assert "Ann  nerve 3/5" in both("status")
    assert json.loads(both("status --json"))["characters"]["Ann"]["gauges"][0].items() >= {"value": 3, "max": 5}.items()
    assert "29/23 major" in wounds("status")
    wounds.fails("scare Peter 1", "'scare' is not a command", code=2)
    wounds.fails("-c toy.db hit Ann 1", "'hit' is not a command", code=2)
    assert ("scare" in both("--help"), "tourniquet" in both("--help"), "T5" in both("rules")) == (True, False, False)


def test_undo_corrections_and_the_autopsy(both):
    assert "Ann dies of fright" in both("scare Ann 2", "wait 1h", "scare Ann 3 --by Ghost")
    report = both("autopsy Ann")
    assert "It goes back to a scare in entry 6. Ann would also be alive without the blow in entry 4." in report
    assert "nerve  █" in report
    assert "Someone scares Ann" in both("autopsy Ann --for-players")
    assert "Ann no longer dies" in both("undo")
    assert "Ann no longer dies" in both("redo", "amend 4 scare Ann 1")
    assert verify("toy.db").faults == ()


def test_every_export(both, wounds):
    both("scare Ann 5 --by Ghost", "export -o toy.jsonl")
    for format in ("md", "csv", "html"):
        assert "Ann dies of fright" in both(f"export --format {format}")
    assert "scares Ann: 5 nerve gone; Ann dies of fright" in both("export --format digest")
    assert wounds("-c copy.db import toy.jsonl", "-c copy.db export --format jsonl") == Path("toy.jsonl").read_text()


def test_what_every_game_shares_works_in_it(both):
    both("house-rules afflictions.dread.kills_after=1m", "rename Ann Anna", "note boo --about Anna")
    assert "Anna will die of dread in 1m" in both("afflict Anna dread")
    assert "A cure for the dread" in both("rest 1h", "autopsy Anna")
    assert "brings Anna back to life" in both("miracle Anna")


def test_two_games_are_open_at_once_in_the_library_and_the_chat(both):
    with Campaign.open("toy.db") as ours, Campaign.open("campaign.db") as classic:
        ours.execute(toy.Scare("Ann", 1))
        assert "nerve 4/5" in reply(ours, "status")[0]
        assert "is not a command" in reply(classic, "scare Peter 1")[0]
        assert "2 nerve gone" in reply(ours, "scare Ann 1", key=1)[0] == reply(ours, "scare Ann 1", key=1)[0]


def test_a_campaign_of_a_game_that_is_not_installed_says_so(both, monkeypatch):
    monkeypatch.delitem(catalog._INSTALLED, "toy")
    with pytest.raises(BadFile, match="'toy' is not a game that is installed"):
        Campaign.open("toy.db")
