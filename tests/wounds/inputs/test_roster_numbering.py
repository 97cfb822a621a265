"""Bands that are numbered from a roster."""

from pathlib import Path

import pytest

from tests.support.server import Server
from tests.wounds.inputs.rosters import sheets

WOLF = "Wolf, ST 10, DX 14"


def wolves(*numbers):
    return [f"Wolf{number}" for number in numbers]


def test_a_second_band_goes_on_from_the_highest_number_of_each_name(add, wounds):
    wounds("add Bear7 --st 20")
    add(WOLF, "--count 3")
    add(f"{WOLF}\n\nBear, ST 20, DX 9", "--count 1")
    assert list(sheets()) == ["Bear7", *wolves(1, 2, 3, 4), "Bear8"]


@pytest.mark.parametrize("fate", ["kill Wolf2", "retire Wolf2", "rename Wolf2 Fang"])
def test_no_number_is_used_twice(add, wounds, fate):
    add(WOLF, "--count 2")
    wounds(fate)
    add(WOLF, "--count 2")
    assert list(sheets())[-2:] == wolves(3, 4)


def test_first_sets_the_number_and_never_changes_one_who_is_there(add):
    add(WOLF, "--count 2 --first 10")
    assert "the name Wolf10 is taken" in add(WOLF, "--count 2 --first 9").err
    assert "needs --count" in add(WOLF, "--first 20").err
    assert list(sheets()) == wolves(10, 11)


def test_a_count_in_the_file_updates_the_same_band(add):
    add("Name,ST,Count\nWolf,10,2")
    add("Name,ST,Count\nWolf,11,2")
    assert {name: sheet.st for name, sheet in sheets().items()} == {"Wolf1": 11, "Wolf2": 11}


def test_a_run_counts_its_own_earlier_lines(add, wounds):
    add(WOLF, "--count 1")
    Path("bands.txt").write_text("add Wolf2 --st 9\n" + "add --from roster --count 2\n" * 2)
    wounds("run bands.txt")
    assert list(sheets()) == wolves(1, 2, 3, 4, 5, 6)


def test_an_amended_band_keeps_its_numbers(add, wounds):
    add(WOLF, "--count 2")
    wounds("hit Wolf1 chest 1", "amend 2 add --from roster --count 3")
    assert list(sheets()) == wolves(1, 2, 3)


def test_the_api_numbers_alike_and_a_repeated_key_adds_nobody(add):
    band = {"command": "add roster", "text": WOLF, "count": 2}
    with Server("serve") as server:
        api = server.client("campaign")
        for key, body in enumerate([band, band | {"first": 7}, {"command": "run", "commands": [band, band]}]):
            first, again = (api.post("commands", json=body, headers={"Idempotency-Key": f"k{key}"}) for _ in range(2))
            assert (first.status_code, first.json()) == (200, again.json())
        api.post("commands", json={"command": "amend", "entry": 2, "new": band | {"count": 3}}).raise_for_status()
    assert list(sheets()) == wolves(1, 2, 3, 7, 8, 9, 10, 11, 12)
