"""The game `classic`, which tracks wound severity by location and trauma by ST (strength).

Each chapter of its rulebook has a folder: general (G), medical (L), trauma (T) and hazards (H). Importing a rule's
module registers the rule with the game.
"""

# ruff: noqa: F401
from ledger.games.classic import consequences, description, hazards, vitality, words
from ledger.games.classic.game import classic as classic
from ledger.games.classic.general import curing, foes, healing, rulebook, sheets
from ledger.games.classic.medical import attending, rescue, strain
from ledger.games.classic.trauma import hits, tourniquets
