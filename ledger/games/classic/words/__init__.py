"""The sentences that describe classic's events. The modules mirror those of the `events` package."""

# ruff: noqa: F401
from ledger.games.classic.words import blood, clauses, gists, whole_body, wounds
