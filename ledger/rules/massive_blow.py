"""T12: a blow so great that it can kill wherever it lands."""

from ledger.rules.book import Events, rule
from ledger.rules.conditions import Ailment, ailment, begin
from ledger.rules.death import die
from ledger.rules.review import review
from ledger.rules.saves import save
from ledger.rules.scene import Scene
from ledger.state import Character, Location

LIMB_LOST_AT = 4
LOST = ailment(Ailment("lost", "T12", "the limb is destroyed, its bones pressed flat"))

rule(
    "T12",
    "Massive blows",
    """The source calls this shock metamorphism. When the points of a single hit exceed full ST, the impact travels
    through the whole body: save with points / ST dice, or die on the spot.""",
    "The number of dice is rounded up.",
    "A limb that takes four times ST in one hit is lost for good. In all else it stays an ordinary location.",
    "One hit is judged by L1 and L2 first, then by this rule, then by T11.",
)


def judge(scene: Scene, victim: Character, location: Location, points: int, given: int | None) -> Events:
    st = victim.sheet.st
    if st is None or points <= st:
        return
    if location.kind == "limb" and points >= LIMB_LOST_AT * st:
        yield from begin(scene, victim, LOST, location)
    if location.severity == "fatal":
        return
    if not (yield from save(scene, victim, -(-points // st), "T12", "the massive blow", given, location=location.name)):
        yield from review(scene, victim)
        yield from die(scene, victim, "massive-blow", "T12", [scene.entry], location.name)
