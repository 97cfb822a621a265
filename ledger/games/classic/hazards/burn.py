"""H4: burns."""

from ledger.games.classic import events, harm
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.general.locations import exposed
from ledger.games.classic.trauma import jabs
from ledger.games.classic.trauma.clubs import EDEMA
from ledger.model.commands.base import AnyLocation, Damage, Inflicted, Name

FIRST = ailment("first-degree-burn", "H4", "painful, and a little puffy", lasts="wound")
SECOND = ailment("second-degree-burn", "H4", "blistered and badly swollen", lasts="wound")
THIRD = ailment("third-degree-burn", "H4", "the skin is gone, muscle and nerve charred", lasts="wound")
FLUID_LOSS = ailment(
    "fluid-loss", "H4", "fluid and salts seep away until treated", "treatment", leaks=True, part_of=THIRD.name
)
NEEDS_GRAFT = ailment(
    "needs-graft", "H4", "will not heal without new skin", "wound", blocks_healing=True, part_of=THIRD.name
)
DEGREES = ((11, (THIRD, FLUID_LOSS, NEEDS_GRAFT)), (6, (SECOND, EDEMA)), (1, (FIRST,)))

classic.rulebook.rule(
    "H4",
    "Burns",
    "Fire does whatever damage the game gives it. The points give the burn's degree, for as long as its wound lasts.",
    rulings={
        "deepest": "More than 15 is third degree still.",
        "swelling": "The first degree's swelling costs nothing; the second's is an edema as in T6.",
        "fluid": """The third loses fluid like an open vein until the location is treated. That is once for each
        location, on top of any bleeding, and neither pressure nor a tourniquet helps.""",
        "graft": """It is also open to infection (H5). Neither rest nor daily care helps the location before its graft,
        which takes a medic and is no treatment. The fluid loss and the need for a graft end with the wound too.""",
    },
    table=[
        ("points", "degree", "signs"),
        ("1-5", "first", FIRST.signs),
        ("6-10", "second", SECOND.signs),
        ("11-15", "third", THIRD.signs),
    ],
    leads_to=("blood-loss",),
)


class Burn(Inflicted, frozen=True, tag="hazard burn"):
    """Burn a location."""

    example = "hazard burn Feldman chest 11"
    name: Name
    location: AnyLocation
    damage: Damage


@classic.play.decides(Burn)
def burn(scene: Scene, command: Burn) -> None:
    victim = scene.patient(command.name)
    location = exposed(scene, victim, command.location)
    dealt, roll = harm.dealt(scene, victim, command.damage, location.name)
    points = harm.to_location(scene, victim, location, "H4", "fire", dealt, roll)
    kinds = next((kinds for least, kinds in DEGREES if points >= least), ())
    for kind in kinds:
        if victim.sheet.bleeds or not kind.leaks:
            begin(scene, victim, kind, location, rule="H4")
    if THIRD in kinds:
        jabs.leave_unchecked(scene, victim, location, "H4")


@classic.rulebook.relied_on("H4.fluid", "venous_death")
def _seeped(event: events.Event, died: events.Died) -> bool:
    began = isinstance(event, events.ConditionBegan) and event.condition.name == FLUID_LOSS.name
    return began and died.cause == "blood-loss"
