"""The state machines. The rules ask them whether a move is legal and where it leads, and record the answer."""

from ledger.machines.body import BLEEDING, INFECTION, LIFE, TOURNIQUET
from ledger.machines.ladders import SHOCK, STAGED_MACHINES
from ledger.machines.machine import StateMachine, Transition
from ledger.machines.severity import SEVERITY, assess

__all__ = [
    "BLEEDING",
    "INFECTION",
    "LIFE",
    "SEVERITY",
    "SHOCK",
    "STAGED_MACHINES",
    "TOURNIQUET",
    "StateMachine",
    "Transition",
    "assess",
]
