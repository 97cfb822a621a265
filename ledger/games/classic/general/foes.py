"""G9: mooks (minor NPCs who die easily), and foes that are hidden from the players."""

from collections.abc import Iterator

from ledger.engine.machine import Due
from ledger.engine.rulebook import Cause
from ledger.games.classic.character import Character, blows
from ledger.games.classic.game import Phase, Scene, classic
from ledger.games.classic.trauma import shock
from ledger.games.common.death import death_at, greatest_first

CUT_DOWN = classic.rulebook.can_kill(Cause("cut-down", "their wounds", rests_on=("G9.mook",)))

classic.rulebook.rule(
    "G9",
    "Foes",
    "Neither source tells one foe from another, so all of this rule is a ruling.",
    rulings={
        "mook": "A mook is an NPC who dies at ST 0 or less, or at a severe wound.",
        "no-timers": """A mook's wounds leave nothing to watch: no bleeding or lost fluid, no shock, no night check and
        no save against a massive blow. A hazard's own countdown still runs.""",
        "hidden": """The players learn nothing of a hidden NPC, and read "someone" where it struck or helped. Once it is
        revealed, alive or dead, they see all of its story as they would any NPC's.""",
    },
    instead=True,
)


@classic.play.timed(Phase.DEATH, threat=True)
def cut_down(scene: Scene, character: Character) -> Iterator[Due]:
    if not character.sheet.mook:
        return
    for location in character.grave_locations:
        yield death_at(scene.now, scene, character, CUT_DOWN, "G9", greatest_first(blows(location)), location.name)
    if (st := character.st) is not None and st <= 0:
        yield death_at(scene.now, scene, character, CUT_DOWN, "G9", shock.blame(character))
