"""T8: reeling and stun."""

from ledger.games.classic import events
from ledger.games.classic.character import Character
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.trauma import bands
from ledger.games.classic.values import HitType

REELING = ailment("reeling", "T8", "off balance from the pain", lasts="time", dx=-2)
STUNNED = ailment("stunned", "T8", "on the ground and empty-handed, losing this move and an action", lasts="time")

classic.rulebook.rule(
    "T8",
    "Reeling and stun",
    """A cut of the second band costs 2 DX to the end of the next turn, however many land. A cut, club or jab of the
    third stuns as well, and so does any stunning attack, even one that does no damage: the victim goes down, lets go of
    any ready weapon, and loses this turn's movement and an action. That takes a turn of {turn}, or two for one who had
    acted already. Nothing stuns a berserker, or someone on flaming lotus. The bands begin at {band_starts} points.""",
    rulings={
        "clubs-and-jabs": "Clubs and jabs of the second band leave the victim reeling too.",
        "new-stun": "A new stun never cuts an old one short, and going berserk does not shake one off.",
    },
)


def stagger(scene: Scene, victim: Character, kind: HitType, points: int, *, acted: bool) -> None:
    band = bands.band(scene, victim, points) if kind in ("cut", "club", "jab") else bands.LIGHT
    if band != bands.LIGHT:
        begin(scene, victim, REELING, until=scene.now + 2 * scene.rules.turn)
    if kind != "stun" and band != bands.HEAVY:
        return
    if victim.sheet.berserk or victim.sheet.lotus:
        immunity = "being berserk" if victim.sheet.berserk else "flaming lotus"
        scene.record(events.HarmAvoided(scene.now, "T8", victim.name, "the stun", immunity, origin=scene.entry))
        return
    ends = [
        scene.now + (2 if acted else 1) * scene.rules.turn,
        *(held.until or 0 for held in victim.having(STUNNED.name)),
    ]
    begin(scene, victim, STUNNED, until=max(ends))
