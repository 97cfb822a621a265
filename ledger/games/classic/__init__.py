"""The game `classic`: severity by location, and trauma by ST. There is a folder for each chapter of its rulebook.

Importing a rule's file enters it in the game.
"""

# ruff: noqa: F401
from ledger.games.classic import consequences, description, hazards, vitality, words
from ledger.games.classic.game import classic as classic
from ledger.games.classic.general import curing, foes, healing, rulebook, sheets
from ledger.games.classic.medical import attending, rescue, strain
from ledger.games.classic.trauma import arteries, hits
