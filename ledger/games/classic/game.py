"""The game object `classic`, with which the rules in this package register themselves."""

from typing import TypeAlias, cast

from ledger.engine import machine, remedies, scene, world
from ledger.engine.game import Game, Setup
from ledger.games.classic.character import Character
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.sheet import Sheet
from ledger.games.classic.values import Ailment
from ledger.games.common import common
from ledger.model.facts import Condition

Scene: TypeAlias = scene.Scene[Character, HouseRules]
World: TypeAlias = world.World[Character, HouseRules]
Case: TypeAlias = remedies.Case[World, Character]


class Phase(machine.Phase):
    NIGHT, STRAIN, SHOCK = 2, 3, 4


_PRESETS = dict.fromkeys(("gritty", "heroic"), "ledger.games.classic.presets")

classic: Game[Scene, World, Character] = common.extended(
    "classic",
    Setup(Sheet, Character, HouseRules.usual(), _PRESETS, measures=("st", "hits")),
    "Blood loss, shock and slow healing, in the manner of Twilight: 2000 and The Fantasy Trip",
)
classic.rulebook.sources = (
    "The L rules come from a set of medical house rules in the manner of Twilight: 2000, whose author is not named. "
    "The T and H rules come from David Michael Grouchy II's wound rules for The Fantasy Trip. "
    "The G rules join the two. Where they leave a gap, the answer is marked as a ruling."
)
classic.play.undated = True
classic.rulebook.chapters = "GLTH"
classic.rulebook.no_remedy = "no one command stops it: it takes the referee's `heal`, or rest"
classic.rulebook.order_of_causes = (
    "wound", "cut-down", "blood-loss", "tourniquet", "shock", "massive-blow", "bacteremia", "electrocution", "cold",
    "bends", "narcosis", "referee",
)  # fmt: skip
classic.words.save_stat, classic.words.endings = "ST", {"graft": "", "cpr": ", by CPR"}
ailment = classic.rulebook.declaring(Ailment)


def kind_of(condition: Condition) -> Ailment:
    return cast(Ailment, classic.rulebook.kind_of(condition))
