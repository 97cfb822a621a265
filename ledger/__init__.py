"""Wound Ledger's write side: commands are decided into events, which an append-only log keeps."""

from ledger import commands, corrections, events
from ledger.campaign import Campaign, fork
from ledger.commands.spelling import spell
from ledger.engine.dice import KeptRoll
from ledger.engine.forecast import forecast
from ledger.engine.installed import load_plugins
from ledger.errors import BadFile, Invalid, KeyReused, LedgerError, MissingPlugin, NotFound, Refused, Stale
from ledger.reader import Reader
from ledger.rules import hazards
from ledger.state import Character, Death, Location, World
from ledger.state.character import NightCheck, Wound
from ledger.storage.verify import Verdict, verify
from ledger.timeline.what_if import WhatIf
from ledger.values.calendar import Calendar
from ledger.values.facts import (
    Activity,
    Ailment,
    Bleeding,
    BloodSign,
    Condition,
    Count,
    Course,
    Doom,
    HitType,
    Infection,
    Kind,
    Kit,
    Lasts,
    Leak,
    Lethal,
    Life,
    Roll,
    Severity,
    Sheet,
    Shock,
    Stage,
    Tourniquet,
    Unchecked,
)
from ledger.values.house_rules import HouseRules
from ledger.values.house_rules.afflictions import Affliction
from ledger.values.house_rules.medics import MedicRow
from ledger.vocabulary.entries import Entry, Passage, Receipt, Rewrite, Step
from ledger.vocabulary.gate import read_command

__all__ = [
    "Activity",
    "Affliction",
    "Ailment",
    "BadFile",
    "Bleeding",
    "BloodSign",
    "Calendar",
    "Campaign",
    "Character",
    "Condition",
    "Count",
    "Course",
    "Death",
    "Doom",
    "Entry",
    "HitType",
    "HouseRules",
    "Infection",
    "Invalid",
    "KeptRoll",
    "KeyReused",
    "Kind",
    "Kit",
    "Lasts",
    "Leak",
    "LedgerError",
    "Lethal",
    "Life",
    "Location",
    "MedicRow",
    "MissingPlugin",
    "NightCheck",
    "NotFound",
    "Passage",
    "Reader",
    "Receipt",
    "Refused",
    "Rewrite",
    "Roll",
    "Severity",
    "Sheet",
    "Shock",
    "Stage",
    "Stale",
    "Step",
    "Tourniquet",
    "Unchecked",
    "Verdict",
    "WhatIf",
    "World",
    "Wound",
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

load_plugins()  # last, since a plug-in imports this package
