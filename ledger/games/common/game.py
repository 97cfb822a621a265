"""The base game, which every other game extends."""

from typing import TypeAlias

from ledger.engine import remedies
from ledger.engine.game import Game
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.games.common.description import PlainDisplay
from ledger.model.character import Character

Case: TypeAlias = remedies.Case[World, Character]

common = Game[Scene, World, Character]("common", PlainDisplay())
