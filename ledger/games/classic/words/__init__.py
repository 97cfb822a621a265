"""The sentences for classic's events. The files follow those of the events."""

# ruff: noqa: F401
from ledger.games.classic.words import blood, conditions, gists, wounds
