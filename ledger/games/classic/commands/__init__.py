"""Classic's story commands: those that every game shares, and its own. Hazard commands are in `hazards`."""

# ruff: noqa: F403
from ledger.games.classic.commands.care import *
from ledger.games.classic.commands.sheets import *
from ledger.model.commands import *
