"""The commands of classic's story: those that every game shares, and its own. The hazards have theirs."""

# ruff: noqa: F403
from ledger.games.classic.commands.care import *
from ledger.games.classic.commands.sheets import *
from ledger.model.commands import *
