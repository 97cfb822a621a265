from dataclasses import replace

import pytest

import ledger
from ledger import classic
from ledger.engine.machine import Transition
from ledger.engine.own_turns import OWN_TURN
from ledger.games.classic.medical import severity
from ledger.games.classic.trauma import bleeding
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.trauma.shock import SHOCK
from tests.support.damage import rewrite_newest


@pytest.mark.parametrize("machine", classic.play.machines.values(), ids=lambda machine: machine.name)
def test_every_state_is_reachable_and_no_move_leads_outside(machine):
    reached = set(machine.states[: 2 if machine is OWN_TURN else 1])  # a forecast may begin within a turn
    for _ in machine.states:
        reached |= {move.dest for move in machine.transitions if move.dest and reached & set(move.sources)}
    assert reached == set(machine.states)
    assert {source for move in machine.transitions for source in move.sources} <= reached


def test_the_machine_decides_and_the_rule_has_no_second_opinion(table, monkeypatch):
    table.given("add Ida --st 20", "hit Ida chest 9 --type cut").refuses("pressure Ida chest", "arterial")
    lenient = [*BLEEDING.transitions, Transition("pressure", "arterial", "venous")]
    monkeypatch.setattr(bleeding, "BLEEDING", replace(BLEEDING, transitions=lenient))
    table.when("pressure Ida chest").then("Ida.chest", bleeding="venous")


@pytest.mark.parametrize(
    ("trigger", "line", "stays"),
    [
        ("hit", "hit Ida head 1", "healthy"),
        ("treated", "treat Ida chest", "minor"),
        ("healed", "heal Ida 1", "minor"),
        ("rested", "rest 1d", "minor"),
    ],
)
def test_a_severity_moves_only_by_the_edge_that_is_named_for_its_cause(table, monkeypatch, trigger, line, stays):
    table.given("add Ida --hits 20 --medic-skill 90", "hit Ida chest 1")
    place = "Ida.head" if trigger == "hit" else "Ida.chest"
    with table.campaign.transaction(dry_run=True):
        assert table.when(line).status(place)["severity"] != stays
    kept = [it for it in severity.SEVERITY.transitions if it.trigger != trigger]
    monkeypatch.setattr(severity, "SEVERITY", replace(severity.SEVERITY, transitions=kept))
    table.when(line).then(place, severity=stays)


def test_a_misspelled_state_is_refused():
    with pytest.raises(ValueError, match="has no state arteral"):
        replace(BLEEDING, transitions=[Transition("open", "none", "arteral")])


@pytest.mark.parametrize(("st", "stage"), [(1, "none"), (0, "disorientation"), (-3, "weakness"), (-40, "comatose")])
def test_the_guards_of_shock_go_by_st_from_any_rung(st, stage):
    assert {SHOCK.climb(SHOCK.climb(start, "worsen", st), "ease", st) for start in SHOCK.states} == {stage}


def test_the_clock_runs_a_machines_own_timers(table, monkeypatch):
    hasty = [
        it._replace(timer=it.timer._replace(at=lambda *_: 7)) if it.trigger == "clotting" else it
        for it in BLEEDING.transitions
    ]
    monkeypatch.setitem(classic.play.machines, "bleeding", replace(BLEEDING, transitions=hasty))
    table.given("add Ida --st 20", "hit Ida chest 1 --type cut", "wait 6s").then("Ida.chest", bleeding="capillary")
    table.given("wait 1s").then("Ida.chest", bleeding="none")


@pytest.mark.parametrize(
    ("line", "old", "new", "move"),
    [
        ("tourniquet apply Ida left-arm", '"tourniquet":"on"', '"tourniquet":"overdue"', "from none to overdue"),
        ("cauterize Ida left-arm", '"by":"cautery"', '"by":"pressure"', "from arterial to none"),
        ("infect Ida head", '"infection":"infected"', '"infection":"clean"', "from clean to clean"),
        ("kill Ida", '"life":"dead"', '"life":"unconscious"', "from conscious to unconscious"),
        ("hit Ida left-arm 1", '"severity":"minor"', '"severity":"wounded"', "from minor to wounded"),
        # The diagram has each of these, and only a guard forbids it.
        ("tourniquet apply Ida left-arm", '"location":"left-arm"', '"location":"chest"', "from none to on"),
        ("hit Ida left-arm 1", '"severity":"minor"', '"severity":"major"', "from minor to major"),
        ("hit Ida chest 12", '"shock":"disorientation"', '"shock":"dazed"', "from none to dazed"),
    ],
)
def test_verify_finds_a_move_that_its_machine_does_not_have(table, line, old, new, move):
    table.given("add Ida --st 20 --hits 20 --medic-skill 9", "hit Ida left-arm 8 --type cut", line)
    rewrite_newest(table.campaign.path, old, new)
    verdict = ledger.verify(table.campaign.path)
    assert (verdict.bad_entry, f"machine has no such move {move}" in verdict.faults[0]) == (4, True)
