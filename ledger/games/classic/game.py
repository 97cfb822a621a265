"""The game object `classic`, with which the rules in this package register themselves."""

from typing import TypeAlias

from ledger.engine import remedies, scene, world
from ledger.games.classic.character import Character
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.sheet import Sheet
from ledger.games.common import common

Scene: TypeAlias = scene.Scene[Character, HouseRules]
World: TypeAlias = world.World[Character, HouseRules]
Case: TypeAlias = remedies.Case[Character, HouseRules]

classic = common.extended(
    "classic",
    title="Blood loss, shock and slow healing, in the manner of Twilight: 2000 and The Fantasy Trip",
    measures=("st", "hits"),
    no_remedy="no one command stops it: it takes the referee's `heal`, or rest",
    sources=(
    "The L rules come from a set of medical house rules in the manner of Twilight: 2000, whose author is not named. "
    "The T and H rules come from David Michael Grouchy II's wound rules for The Fantasy Trip. "
    "The G rules join the two. Where they leave a gap, the answer is marked as a ruling."
),
    chapters="GLTH",
    sheet=Sheet,
    character=Character,
    usual_rules=HouseRules.usual(),
    presets=dict.fromkeys(("gritty", "heroic"), "ledger.games.classic.presets"),
    order_of_causes=(
        "wound", "cut-down", "blood-loss", "tourniquet", "shock", "massive-blow", "bacteremia", "electrocution", "cold",
        "bends", "narcosis", "referee",
    ),
)  # fmt: skip
