"""Playing a game that is a file: the state, the events, and what steps do to them."""

# mypy: implicit-reexport
# ruff: noqa: F401
from ledger.games.language.play.book import ABSENT, Action, Book, State
from ledger.games.language.play.events import Game, Scene, Trigger, World
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.run import Run
from ledger.games.language.play.state import Character, Held
