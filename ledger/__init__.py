"""Wound Ledger's write side, which turns commands into events and stores them in an append-only log."""

from ledger import commands, corrections, events
from ledger.campaign import Campaign, fork
from ledger.engine.entries import Entry, Passage, Receipt, Step
from ledger.engine.forecast import forecast
from ledger.engine.throws import MustRoll
from ledger.engine.world import World
from ledger.errors import BadFile, Invalid, KeyReused, LedgerError, MissingPlugin, NotFound, Refused, Stale
from ledger.games.catalog import game_names, read_command, read_game
from ledger.games.classic import classic, hazards
from ledger.games.plugins import load_plugins
from ledger.model.calendar import Calendar
from ledger.model.character import Character, Death
from ledger.model.commands.spelling import spell
from ledger.model.facts import Doom, Risk
from ledger.model.house_rules import HouseRules
from ledger.reader import Reader
from ledger.storage.verify import Verdict, verify
from ledger.timeline.what_if import WhatIf

__all__ = [
    "BadFile",
    "Calendar",
    "Campaign",
    "Character",
    "Death",
    "Doom",
    "Entry",
    "HouseRules",
    "Invalid",
    "KeyReused",
    "LedgerError",
    "MissingPlugin",
    "MustRoll",
    "NotFound",
    "Passage",
    "Reader",
    "Receipt",
    "Refused",
    "Risk",
    "Stale",
    "Step",
    "Verdict",
    "WhatIf",
    "World",
    "commands",
    "corrections",
    "events",
    "forecast",
    "fork",
    "game_names",
    "hazards",
    "read_command",
    "read_game",
    "spell",
    "verify",
]

load_plugins(classic)  # last, since a plug-in imports this package
