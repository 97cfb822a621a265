"""The commands of the story. Those of hazards are in `ledger.hazards`, those on the past in `ledger.corrections`."""

from ledger.commands.base import Command
from ledger.commands.care import (
    AdjustTourniquet,
    ApplyTourniquet,
    Cauterize,
    Cpr,
    Graft,
    Hit,
    Pressure,
    RemoveTourniquet,
    Stabilize,
    Treat,
)
from ledger.commands.plugin import PluginCommand
from ledger.commands.referee import Afflict, Cure, Heal, Infect, Kill, Miracle
from ledger.commands.setup import (
    Add,
    AddRoster,
    Edit,
    Init,
    Note,
    Rename,
    Retire,
    Reveal,
    RosterRow,
    SetHouseRules,
    StartSession,
)
from ledger.commands.spans import Rest, SetActivity, Span, Turn, Wait

__all__ = [
    "Add",
    "AddRoster",
    "AdjustTourniquet",
    "Afflict",
    "ApplyTourniquet",
    "Cauterize",
    "Command",
    "Cpr",
    "Cure",
    "Edit",
    "Graft",
    "Heal",
    "Hit",
    "Infect",
    "Init",
    "Kill",
    "Miracle",
    "Note",
    "PluginCommand",
    "Pressure",
    "RemoveTourniquet",
    "Rename",
    "Rest",
    "Retire",
    "Reveal",
    "RosterRow",
    "SetActivity",
    "SetHouseRules",
    "Span",
    "Stabilize",
    "StartSession",
    "Treat",
    "Turn",
    "Wait",
]
