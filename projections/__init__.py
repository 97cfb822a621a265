"""Wound Ledger's read side. Each projection takes a `ledger.Reader`, such as a `Campaign`, and writes nothing."""

from projections.autopsy import autopsy
from projections.exports import export
from projections.history import history
from projections.log import log
from projections.narration import sentence
from projections.status import status
from projections.story import replay, sessions

__all__ = ["autopsy", "export", "history", "log", "replay", "sentence", "sessions", "status"]
