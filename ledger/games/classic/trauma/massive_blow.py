"""T12: massive blows, which exceed full ST and can kill wherever they land."""

from ledger.engine.rulebook import Cause
from ledger.games.classic.character import Character, Location
from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.common.death import die

LIMB_LOST_AT = 4
LOST = ailment("lost", "T12", "the limb is destroyed, its bones pressed flat", permanent=True)
MASSIVE_BLOW = classic.rulebook.can_kill(Cause("massive-blow", "a massive blow", rests_on=("T12.dice",)))

classic.rulebook.rule(
    "T12",
    "Massive blows",
    """The source calls this shock metamorphism. When the points of a single hit exceed full ST, the impact travels
    through the whole body: save with points / ST dice, or die on the spot.""",
    rulings={
        "dice": "The number of dice is rounded up.",
        "lost-limb": """A limb that takes four times ST in one hit is lost for good. No blow or hazard can harm it
        again, and a location is rolled without it, even where the table's throw gave it. Its stump bleeds, heals and
        is treated like any other location.""",
        "order": "One hit is judged by L1 and L2 first, then by this rule, then by T11.",
    },
)


def judge(scene: Scene, victim: Character, location: Location, points: int, given: int | None) -> None:
    st = victim.sheet.st
    if st is None or points <= st:
        return
    if location.kind == "limb" and points >= LIMB_LOST_AT * st:
        begin(scene, victim, LOST, location)
    if location.severity == "fatal" or victim.sheet.mook:
        return
    if not save(scene, victim, -(-points // st), "T12", "the massive blow", given, location=location.name):
        die(scene, victim, MASSIVE_BLOW, "T12", [scene.entry], location.name)
