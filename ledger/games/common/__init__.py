"""The rules that every game shares: characters, time, rest, notes, death, fights, effects and afflictions.

Importing a rule's module registers it in `common`, the base game that others extend.
"""

# ruff: noqa: F401
from ledger.games.common import (
    afflictions,
    bookkeeping,
    cast,
    effects,
    evolve,
    evolve_fights,
    joining,
    medics,
    moving,
    referee,
    rest,
    spans,
    turns,
    words,
)
from ledger.games.common.game import common as common
