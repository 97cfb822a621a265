"""H3: electricity."""

from typing import Annotated, Literal

from msgspec import field

from ledger.engine.rulebook import Cause
from ledger.errors import Option, Refused
from ledger.games.classic import harm
from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.general.locations import exposed
from ledger.games.classic.medical import rescue
from ledger.games.classic.values import Ailment
from ledger.model.bodies import ROLLED
from ledger.model.commands.base import Damage, Inflicted, Name, SaveRoll, SaveUnder, Word, argument, option
from ledger.model.facts import Lethal

ELECTROCUTION = classic.rulebook.can_kill(Cause("electrocution", rests_on=("H3.saves",)))


def _stoppage(name: str, signs: str) -> Ailment:
    lethal = Lethal(ELECTROCUTION, after="cpr_window")
    return ailment(name, "H3", signs, unconscious=True, lethal=lethal, needs_cpr=True)


VOLTAGES = {
    "low": (3, _stoppage("not-breathing", "the chest is still")),
    "high": (4, _stoppage("cardiac-arrest", "there is no pulse")),
}

classic.rulebook.rule(
    "H3",
    "Electricity",
    """A current goes in at one location and out at another. The amperage sets how much it hurts, which the
    referee gives as damage. A household voltage can stop the breath, and a high one (lightning has some 55,000 volts)
    the heart. The victim needs CPR.""",
    rulings={
        "two-locations": """The two locations must differ. They share the damage, and the way in takes the odd
        point.""",
        "saves": """The saves in the table are ours. Failing one means unconsciousness, and death in {cpr_window}
        (cpr_window). A second discharge does not start that time again.""",
        "cpr": "Anyone conscious can give CPR, and it ends both conditions.",
    },
    table=[("voltage", "dice", "or else"), *((voltage, dice, kind.name) for voltage, (dice, kind) in VOLTAGES.items())],
)


class Electricity(Inflicted, frozen=True, tag="hazard electricity"):
    """Send a current through a character."""

    example = "hazard electricity Feldman high 6 --in head --out left-leg"
    name: Name
    voltage: Annotated[Literal["low", "high"], argument("Household current, or lightning.")]
    damage: Damage
    in_: Annotated[Word, option("Where it enters.", "LOCATION", "location", keywords=(ROLLED,))] = field(name="in")
    out: Annotated[Word, option("Where it leaves.", "LOCATION", "location", keywords=(ROLLED,))]
    save_roll: SaveRoll = None
    save_under: SaveUnder = None


@classic.play.decides(Electricity)
def electricity(scene: Scene, command: Electricity) -> None:
    victim = scene.patient(command.name)
    way_in = exposed(scene, victim, command.in_, lambda it: it.name != command.out)
    way_out = exposed(scene, victim, command.out, lambda it: it is not way_in)
    if way_in is way_out:
        raise Refused(
            "a current passes through the body: ", Option("in"), " and ", Option("out"), " must be different locations"
        )
    dealt, roll = harm.dealt(scene, victim, command.damage, way_in.name)
    source = f"{command.voltage} voltage"
    harm.to_location(scene, victim, way_in, "H3", f"{source}, going in", dealt - dealt // 2, roll)
    harm.to_location(scene, victim, way_out, "H3", f"{source}, coming out", dealt // 2, None)
    dice, kind = VOLTAGES[command.voltage]
    if not save(scene, victim, dice, "H3", source, command.save_roll, under=command.save_under):
        first = next(iter(rescue.stopped(victim)), None)
        since, origin = (first.since, first.origin) if first else (None, None)
        begin(scene, victim, kind, since=since, origin=origin)
