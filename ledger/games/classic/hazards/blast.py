"""H7: blast."""

from typing import Annotated, Literal

from ledger.errors import Invalid, Option, Refused
from ledger.games.classic import harm
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.general.locations import exposed
from ledger.games.classic.trauma import massive_blow
from ledger.model import names
from ledger.model.commands.base import AnyLocation, Damage, Inflicted, Name, SaveRoll, option
from ledger.model.dice import between

RUPTURES_ENCLOSED, RUPTURES_IN_THE_OPEN = 8, 16
RUPTURES = {
    "lungs": ailment("ruptured-lungs", "H7", "the lungs have burst", lasts="wound"),
    "organs": ailment("ruptured-organs", "H7", "organs have burst inside", lasts="wound"),
    "intestines": ailment("ruptured-intestines", "H7", "the gut has burst", lasts="wound"),
}

classic.rulebook.rule(
    "H7",
    "Blast",
    """A pressure wave, in air or water, first crushes the chest or abdomen and then lets it swell. Where a grenade or
    a petard gets 8 points past the armour in an enclosed place, or 16 in the open, the lungs, the intestines or other
    organs burst. It can also be a massive blow.""",
    rulings={
        "rupture": """The referee picks the rupture, or an even roll does: lungs at the low end, intestines at the
        high.""",
        "ending": "A rupture ends when the wound that brought it has healed.",
    },
    roll="The rupture",
)


class Blast(Inflicted, frozen=True, tag="hazard blast"):
    """Catch a character in an explosion, which is either enclosed or open: say which."""

    example = "hazard blast Feldman chest 9 --enclosed"
    name: Name
    location: AnyLocation
    damage: Damage
    enclosed: Annotated[bool, option("It went off indoors or underground.")] = False
    open: Annotated[bool, option("It went off in the open air.")] = False
    rupture: Annotated[Literal["lungs", "organs", "intestines"] | None, option("What ruptures, if anything does.")] = (
        None
    )
    save_roll: SaveRoll = None


@classic.play.decides(Blast)
def blast(scene: Scene, command: Blast) -> None:
    if command.enclosed == command.open:
        raise Invalid("say where it went off, with one of ", Option("enclosed"), " and ", Option("open"))
    victim = scene.patient(command.name)
    location = exposed(scene, victim, command.location, lambda it: it.kind in ("chest", "abdomen"))
    if location.kind not in ("chest", "abdomen"):
        raise Refused(f"a blast hits the chest or the abdomen, not {names.part(victim.name, location.name)}")
    dealt, roll = harm.dealt(scene, victim, command.damage, location.name)
    armor = victim.sheet.armor.get(location.name, 0)
    source = "an enclosed blast" if command.enclosed else "a blast in the open"
    points = harm.to_location(scene, victim, location, "H7", source, dealt, roll, armor)
    if points >= (RUPTURES_ENCLOSED if command.enclosed else RUPTURES_IN_THE_OPEN):
        if command.rupture:
            begin(scene, victim, RUPTURES[command.rupture])
        else:
            chosen = scene.roll(victim, between(1, len(RUPTURES)), "H7")
            begin(scene, victim, list(RUPTURES.values())[chosen.value - 1], roll=chosen)
    massive_blow.judge(scene, victim, location, points, command.save_roll)
