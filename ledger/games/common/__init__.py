"""What every game shares: the cast, time, rest, notes, death, the referee's word and afflictions.

Importing a rule's file enters it in `common`, which a game extends.
"""

# ruff: noqa: F401
from ledger.games.common import afflictions, bookkeeping, cast, evolve, joining, medics, referee, rest, spans, words
from ledger.games.common.game import common as common
