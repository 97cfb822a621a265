"""The events of a classic campaign."""

from ledger.games.classic.events import *  # noqa: F403
