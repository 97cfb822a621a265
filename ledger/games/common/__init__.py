"""The rules that every game shares: characters, time, rest, notes, death, referee's commands and afflictions.

Importing a rule's module registers it in `common`, the base game that others extend.
"""

# ruff: noqa: F401
from ledger.games.common import (
    afflictions,
    bookkeeping,
    cast,
    evolve,
    joining,
    medics,
    moving,
    referee,
    rest,
    spans,
    words,
)
from ledger.games.common.game import common as common
