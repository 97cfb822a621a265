"""The commands of the story that every game shares. Those that change the past are in `corrections`."""

from ledger.model.commands.base import Command
from ledger.model.commands.referee import Afflict, Cure, Heal, Kill, Miracle
from ledger.model.commands.setup import (
    Arrive,
    Hide,
    Init,
    NewCharacter,
    Note,
    Rename,
    Retire,
    Return,
    Reveal,
    Roster,
    SetHouseRules,
    StartSession,
)
from ledger.model.commands.spans import Rest, SetActivity, Span, Turn, Wait
from ledger.model.commands.wrapped import PluginCommand

__all__ = [
    "Afflict",
    "Arrive",
    "Command",
    "Cure",
    "Heal",
    "Hide",
    "Init",
    "Kill",
    "Miracle",
    "NewCharacter",
    "Note",
    "PluginCommand",
    "Rename",
    "Rest",
    "Retire",
    "Return",
    "Reveal",
    "Roster",
    "SetActivity",
    "SetHouseRules",
    "Span",
    "StartSession",
    "Turn",
    "Wait",
]
