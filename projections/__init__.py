"""Wound Ledger's read side. Each projection takes a `ledger.Reader`, such as a `Campaign`, and writes nothing."""

from ledger.model.creature import Creature
from projections.autopsy import Autopsy, autopsy
from projections.bestiary import creatures
from projections.cast import Member, cast
from projections.copies import Comparison, diff
from projections.exports import export
from projections.fights import FightSummary, fights
from projections.history import History, history
from projections.log import LogLine, log
from projections.lookahead.outlook import Outlook, outlook
from projections.narration import sentence
from projections.states import States, states
from projections.stats import Stats, stats
from projections.status import PlayersStatus, Status, status
from projections.story import Session, ToldStep, replay, sessions
from projections.write_report import Account, Batch

__all__ = [
    "Account",
    "Autopsy",
    "Batch",
    "Comparison",
    "Creature",
    "FightSummary",
    "History",
    "LogLine",
    "Member",
    "Outlook",
    "PlayersStatus",
    "Session",
    "States",
    "Stats",
    "Status",
    "ToldStep",
    "autopsy",
    "cast",
    "creatures",
    "diff",
    "export",
    "fights",
    "history",
    "log",
    "outlook",
    "replay",
    "sentence",
    "sessions",
    "states",
    "stats",
    "status",
]
