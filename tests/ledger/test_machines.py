import pytest

from ledger import Refused, machines
from ledger.machines import BLEEDING, Move, StateMachine
from ledger.rules import bleeding, shock, stages

ALL = [
    *(value for value in vars(machines).values() if isinstance(value, StateMachine)),
    shock.SHOCK,
    *(kind.machine for kind in stages.STAGED.values()),
]


@pytest.mark.parametrize("machine", ALL, ids=lambda machine: machine.name)
def test_every_state_is_reachable_and_no_move_leads_outside(machine):
    reached = {machine.states[0]}
    for _ in machine.states:
        reached |= {move.dest for move in machine.moves if reached & set(move.sources.split())}
    assert reached == set(machine.states)
    assert {source for move in machine.moves for source in move.sources.split()} <= reached


def test_the_machine_decides_and_the_rule_has_no_second_opinion(table, monkeypatch):
    table.given("add Ida --st 20", "hit Ida chest 9 --type cut").refuses("pressure Ida chest", "arterial")
    lenient = StateMachine("bleeding", BLEEDING.states, [*BLEEDING.moves, Move("pressure", "arterial", "venous")])
    monkeypatch.setattr(bleeding, "BLEEDING", lenient)
    table.when("pressure Ida chest").then("Ida.chest", bleeding="venous")


def test_a_refusal_names_the_subject_and_the_reason():
    with pytest.raises(Refused, match=r"^the arm is not bleeding$"):
        BLEEDING.move("none", "cautery", subject="the arm")
