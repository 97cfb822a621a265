"""The commands that change the past."""

from ledger.model.commands.corrections import Amend, Insert, Redo, Retract, Undo

__all__ = ["Amend", "Insert", "Redo", "Retract", "Undo"]
