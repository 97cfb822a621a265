"""Each limit is tried at its value and one past it."""

from functools import reduce

import pytest

from ledger import Refused, read_command
from ledger.commands import Add, Hit, Note, StartSession, Wait
from ledger.corrections import Amend
from ledger.model import limits


def body(locations):
    return ",".join(f"part{n}:limb" for n in range(locations))


@pytest.fixture
def party(table):
    return table.given("add Ida --hits 10000")


@pytest.mark.parametrize(
    ("make", "most", "because"),
    [
        (lambda n: Hit("Ida", "chest", n), limits.NUMBER, "10,000"),
        (lambda n: Add("Eve", st=n), limits.NUMBER, "10,000"),
        (lambda n: Hit("Ida", "chest", f"{n}d6"), limits.DICE, "1 to 100 dice"),
        (lambda n: Wait(f"{n}d"), limits.SPAN_DAYS, "3650d"),
        (lambda n: Add("E" * n, st=9), limits.NAME_LENGTH, "80 characters"),
        (lambda n: StartSession("x" * n), limits.TITLE_LENGTH, "200 characters"),
        (lambda n: Note("x" * n), limits.TEXT_LENGTH, "10,000 characters"),
        (lambda n: Add("Eve", st=9, body=body(n)), limits.LOCATIONS, "100 locations"),
        (lambda n: Add("Orc", st=9, count=n - 1), limits.CHARACTERS_IN_PLAY, "1,000 characters can be in play"),
    ],
)
def test_a_limit_can_be_reached_but_not_passed(party, make, most, because):
    party.refuses(make(most + 1), because)
    assert party.entry(make(most)) == 3


def test_the_retired_do_not_count_as_in_play(party, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS_IN_PLAY", 1)
    party.refuses("add Eve --st 9", "retire").given("retire Ida", "add Eve --st 9").then("Eve", alive=True)


def test_the_weapons_are_limited(party, monkeypatch):
    monkeypatch.setattr(limits, "WEAPONS", len(party.campaign.state().rules.weapons) + 1)
    party.given("house-rules weapons.whip=cut").refuses("house-rules weapons.pike=jab", "weapons at the most")


def test_a_command_stops_at_its_limit_of_events(party, monkeypatch):
    party.given("hit Ida chest 5000")
    monkeypatch.setattr(limits, "COMMAND_EVENTS", 100)
    party.refuses("rest 3650d", "100 events at the most: use shorter spans").given("rest 10d")


@pytest.mark.parametrize(
    ("limit", "line"),
    [("CORRECTION_ENTRIES", "undo 4"), ("CORRECTION_ENTRIES", "retract 3"), ("CORRECTION_EVENTS", "retract 3")],
)
def test_a_change_of_the_past_is_limited_in_its_reach(party, monkeypatch, limit, line):
    party.given(*["hit Ida chest 1"] * 6)
    monkeypatch.setattr(limits, limit, 3)
    party.refuses(line, "at the most").given("retract 7").then("Ida.chest", damage=5)


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("[" * 100_000, "nested too deeply"),
        ('{"command": "amend", "entry": 2, "new": {"command": "amend", "entry": 2}}', "cannot be put into the past"),
    ],
    ids=["json", "corrections"],
)
def test_nesting_is_limited(text, because):
    with pytest.raises(Refused, match=because):
        read_command(text)


def test_nesting_is_limited_in_python_too(party):
    party.refuses(reduce(lambda inner, _: Amend(2, inner), range(3_000), Note("x")), "nested too deeply|cannot be put")
