"""Wound Ledger's write side: commands are decided into events, which an append-only log keeps."""

from ledger import commands, corrections, events
from ledger.campaign import Campaign, fork
from ledger.commands.spelling import spell
from ledger.entries import Entry, Passage, Receipt, Step
from ledger.errors import BadFile, Invalid, KeyReused, LedgerError, NotFound, Refused, Stale
from ledger.forecast import forecast
from ledger.reader import Reader
from ledger.rules import hazards
from ledger.state import Character, World
from ledger.storage.verify import verify
from ledger.vocabulary import read_command

__all__ = [
    "BadFile",
    "Campaign",
    "Character",
    "Entry",
    "Invalid",
    "KeyReused",
    "LedgerError",
    "NotFound",
    "Passage",
    "Reader",
    "Receipt",
    "Refused",
    "Stale",
    "Step",
    "World",
    "commands",
    "corrections",
    "events",
    "forecast",
    "fork",
    "hazards",
    "read_command",
    "spell",
    "verify",
]
