"""The game that every other extends."""

from ledger.engine.game import Game
from ledger.games.common.description import describe, glimpse

common = Game("common", describe, glimpse)
