"""The `hit` command: armour (T2), damage, and the further effects of a blow."""

from typing import cast

from msgspec import UNSET

from ledger.engine.machine import HIT
from ledger.games.classic import commands, events, harm
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.general.locations import struck
from ledger.games.classic.medical import severity
from ledger.games.classic.trauma import bleeding, clubs, jabs, massive_blow, stun, weapons
from ledger.games.classic.values import HitType
from ledger.games.common import blows

_EFFECTS = {"cut": bleeding.cut, "club": clubs.club, "jab": jabs.jab}

classic.rulebook.rule(
    "T2",
    "Armour",
    """A location's armour is taken off a blow or a blast first, on any sheet. Other hazards pass it by. Cuts, clubs and
    jabs are then graded by the points that got through in that one hit: the second band and the third begin at
    {band_starts} (band_starts).""",
    rulings={
        "own-band": "A hit has the effects of its own band, not of the milder ones as well.",
        "parts": """A blow of several types makes one wound. Armour comes off its parts in their order, and each part is
        graded by what is left of it.""",
        "size": """A sheet's size multiplies the points at which the bands begin, and those at which a swelling goes
        down.""",
    },
)


@classic.play.decides(commands.Hit)
def hit(scene: Scene, command: commands.Hit) -> None:
    victim = scene.patient(command.name)
    location, location_roll = struck(scene, victim, command.location, command.location_roll)
    typed = blows.typed_parts(command, command.damage, command.type)
    kinds = [weapons.type_of(command.weapon, cast(HitType | None, it.type), scene.rules) for it in typed]
    first, *others = parts = blows.rolled(scene, victim, typed, location.name)
    dealt = sum(part.amount for part in parts)
    armor = 0 if command.ignore_armor else victim.sheet.armor.get(location.name, 0)
    taken = max(0, dealt - armor)
    points = None if victim.sheet.st is None else victim.sheet.points(taken)

    change = severity.change(scene, victim, location, location.damage + taken, HIT)
    scene.record(events.Hit(
        scene.now, severity.rule_for(location) if points is None else "T1", victim.name, location.name, **change,
        dealt=dealt, armor=armor, points=points, type=kinds[0], weapon=command.weapon, by=command.by,
        roll=None if others else first.roll, location_roll=location_roll, parts=tuple(parts) if others else UNSET,
        origin=scene.entry,
    ))  # fmt: skip
    if taken:
        harm.jolt(scene, victim)
    if points is None:
        return
    for part, kind in zip(parts, kinds, strict=True):
        own, armor = victim.sheet.points(max(0, part.amount - armor)), max(0, armor - part.amount)
        if own and kind in _EFFECTS:
            _EFFECTS[kind](scene, victim, location, own)
        stun.stagger(scene, victim, kind, own, acted=command.acted)
    massive_blow.judge(scene, victim, location, points, command.save_roll)
