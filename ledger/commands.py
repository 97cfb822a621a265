"""The commands of a classic campaign. See `ledger.hazards` for hazards, and `ledger.corrections` to change the past."""

from ledger.games.classic.commands import *  # noqa: F403
