"""Wound Ledger's read side. Each projection takes a `ledger.Reader`, such as a `Campaign`, and writes nothing."""

from projections.autopsy import Autopsy, autopsy
from projections.autopsy.report import Intervention, Origin, Throw
from projections.autopsy.rulings import Ruling
from projections.cast import Member, cast
from projections.changes import Change
from projections.exports import Format, export
from projections.history import History, history
from projections.log import Fate, LogLine, log
from projections.lookahead.advice import Advice
from projections.lookahead.chances import Chance
from projections.lookahead.dangers import Danger
from projections.lookahead.odds import Luck
from projections.lookahead.outlook import Outlook, Plan, Prospect, Spread, outlook
from projections.narration import Line, sentence
from projections.narration.lines import Tone
from projections.rulebook import HouseRule
from projections.states import Move, States, states
from projections.status import (
    CharacterStatus,
    LocationStatus,
    NpcStatus,
    OwnStatus,
    PlayersStatus,
    Seen,
    SeenLocation,
    Status,
    status,
)
from projections.story import Scene, Session, replay, sessions
from projections.vitals import Sample
from projections.write_report import Account, Batch

__all__ = [
    "Account",
    "Advice",
    "Autopsy",
    "Batch",
    "Chance",
    "Change",
    "CharacterStatus",
    "Danger",
    "Fate",
    "Format",
    "History",
    "HouseRule",
    "Intervention",
    "Line",
    "LocationStatus",
    "LogLine",
    "Luck",
    "Member",
    "Move",
    "NpcStatus",
    "Origin",
    "Outlook",
    "OwnStatus",
    "Plan",
    "PlayersStatus",
    "Prospect",
    "Ruling",
    "Sample",
    "Scene",
    "Seen",
    "SeenLocation",
    "Session",
    "Spread",
    "States",
    "Status",
    "Throw",
    "Tone",
    "autopsy",
    "cast",
    "export",
    "history",
    "log",
    "outlook",
    "replay",
    "sentence",
    "sessions",
    "states",
    "status",
]
