from random import Random

import pytest

import projections
from ledger import classic
from tests.support.random_play import play


@pytest.fixture
def tied(wounds):
    wounds("init", "add Ida --st 20 --medic-skill 9", "hit Ida left-arm 8 --type cut", "tourniquet apply Ida left-arm")
    wounds("wait 3h")
    return wounds


def test_a_tourniquet_goes_on_and_falls_overdue(tied):
    assert tied("states ida").splitlines()[7:] == [
        "",
        "left arm: tourniquet  now overdue",
        "  Day 1 00:00:00  #4  none → on          T5 Tourniquets and cautery",
        "  Day 1 00:30:01  #5  on → overdue       T5 Tourniquets and cautery",
        "",
        "whole body: life  now dead",
        "  Day 1 02:00:00  #5  conscious → dead   T5 Tourniquets and cautery",
    ]
    died = {"entry": 5, "at": 7200, "location": None, "machine": "life", "from": "conscious", "to": "dead"}
    assert tied.json("states Ida")["moves"][-1] == died | {"event": "died", "rule": "T5"}


def test_it_can_be_of_one_location_and_follows_corrections(tied):
    tied("amend 4 cauterize Ida left-arm")
    moves = tied.json("states Ida 'left arm'")["moves"]
    assert [(it["entry"], it["to"]) for it in moves] == [(3, "wounded"), (3, "arterial"), (4, "none")]
    assert (tied.json("states Ida head"), tied("states Ida head").splitlines()[1]) == ({"moves": []}, "None has moved.")


@pytest.mark.parametrize("seed", range(8))
def test_each_path_runs_unbroken_from_the_first_state_to_the_present_one(table, seed):
    play(table, Random(seed), 60, corrections=0.2)
    machines = classic.play.machines
    for character in table.campaign.state().cast():
        reached = {}
        for move in projections.states(table.campaign, character.name).moves:
            assert move.from_ == reached.get((move.location, move.machine), machines[move.machine].states[0])
            reached[move.location, move.machine] = move.to
        present = {(None, "life"): character.life, (None, "shock"): character.shock or "none"}
        present |= {(None, name): machines[name].states[it.number] for name, it in character.stages.items()}
        for at in character.locations.values():
            present |= {(at.name, it): getattr(at, it) for it in ("severity", "bleeding", "tourniquet", "infection")}
        for key in present | reached:
            assert present.get(key, "none") == reached.get(key, machines[key[1]].states[0])
