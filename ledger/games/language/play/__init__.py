"""Playing a game that is a file: the state, the events, and what steps do to them."""

from ledger.games.language.play.book import ABSENT, Action, Book, State
from ledger.games.language.play.events import Game, Scene, Trigger, World
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.run import Run
from ledger.games.language.play.state import Character, Held

__all__ = [
    "ABSENT",
    "Action",
    "Book",
    "Character",
    "Frame",
    "Game",
    "Held",
    "HouseRules",
    "Run",
    "Scene",
    "State",
    "Trigger",
    "World",
]
