"""The commands of a classic campaign. Those of hazards are in `ledger.hazards`, those on the past in `corrections`."""

from ledger.games.classic.commands import *  # noqa: F403
