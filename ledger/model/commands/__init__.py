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
from ledger.model.commands.spans import Rest as Rest
from ledger.model.commands.spans import SetActivity, Span, Turn
from ledger.model.commands.spans import Wait as Wait
from ledger.model.commands.wrapped import PluginCommand

# A game that has its own `Wait` and `Rest` takes all the others with a star.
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
    "Retire",
    "Return",
    "Reveal",
    "Roster",
    "SetActivity",
    "SetHouseRules",
    "Span",
    "StartSession",
    "Turn",
]
