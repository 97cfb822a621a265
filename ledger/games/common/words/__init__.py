"""The sentences for the events that every game shares. The files follow those of the events."""

# ruff: noqa: F401
from ledger.games.common.words import conditions, gists, rest, story, timeline
