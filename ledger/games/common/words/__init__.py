"""The sentences for the events that every game shares. The modules mirror those of `model.events`."""

# ruff: noqa: F401
from ledger.games.common.words import clauses, conditions, fights, gists, rest, story, timeline
