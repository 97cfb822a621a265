"""All of classic's events: those that every game shares, and its own."""

# ruff: noqa: F403
from ledger.games.classic.events.blood import *
from ledger.games.classic.events.whole_body import *
from ledger.games.classic.events.wounds import *
from ledger.model.events import *
