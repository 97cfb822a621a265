"""The base game, which every other game extends."""

from ledger.engine.game import Game
from ledger.games.common.description import describe, glimpse

common = Game("common", describe, glimpse)
