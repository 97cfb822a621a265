"""T4: blood loss: its rate, its visible signs and when it kills."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import lcm

from ledger.engine.machine import Due
from ledger.engine.rulebook import Cause
from ledger.games.classic import events, stages
from ledger.games.classic.character import Character
from ledger.games.classic.game import Phase, Scene, classic, kind_of
from ledger.games.classic.values import BloodSign, Leak
from ledger.games.common.death import death_at, greatest_first
from ledger.model.facts import Count
from ledger.model.gametime import MINUTE, Seconds

LITERS_PER_ST = Fraction(1, 2)
LETHAL = 50
MA_STEP, MA_COST = 14, -2
SIGNS_FROM: tuple[tuple[int, BloodSign], ...] = ((20, "clammy-skin"), (10, "adrenaline"))
SIGNS = {"adrenaline": "keyed up, with a racing heart", "clammy-skin": "pale, cold and damp"}
BLOOD_LOSS = classic.rulebook.can_kill(Cause("blood-loss", cumulative=True))
_MARKS = sorted({*(least for least, _ in SIGNS_FROM), *range(MA_STEP, LETHAL, MA_STEP)})
_TRACE = 0.001  # an entry's share of the blood lost is dropped from the blame at or below this percentage

classic.rulebook.rule(
    "T4",
    "Blood",
    """What has blood has half a litre for each point of ST, and every open artery drains {artery_drain} (artery_drain)
    of the full amount each minute. Adrenaline comes at 10% lost, and gives way to clammy skin at 20%. MA falls by 2 for
    every full 14%. The first whole second with half of it gone is the last. A bloodless creature never bleeds or loses
    fluid.""",
    rulings={
        "vein": """The source lets an open vein kill 'by the end of the day': each one drains 50% in {venous_death}
        (venous_death).""",
        "recovery": "Once every leak has stopped, each day of rest gives back {blood_recovery} (blood_recovery).",
    },
)


def recount(scene: Scene, character: Character) -> None:
    """Update the rate of blood loss and its signs to match the character's current bleeding and fluid loss."""
    arteries, veins = _openings(character)
    if arteries or veins or character.blood.rate:
        rate, flows = _flows(arteries, veins, scene.rules.artery_drain, scene.rules.venous_death)
        blood, shares = character.blood, dict(flows)
        flowing = {leak.origin: leak.per_second for leak in character.leaks if leak.per_second}
        if rate.numerator * blood.scale != blood.rate * rate.denominator or shares != flowing:
            spilled = _spilled(character, scene.now)
            leaks = tuple(
                Leak(origin, spilled.get(origin, 0.0), shares.get(origin, 0.0)) for origin in spilled | shares
            )
            count = _count(blood.exactly(scene.now), rate, scene.now)
            origin = greatest_first(shares or flowing)[0]
            scene.record(events.BloodFlowChanged(scene.now, "T4", character.name, count, leaks, origin=origin))

    blood = character.blood
    sign, ma = _signs(character, scene.now)
    if (sign, ma) != (character.blood_sign, character.blood_ma):
        lost, origin = round(blood.at(scene.now) / blood.scale, 2), next(_blame(scene, character), 0)
        scene.record(events.BloodSignsChanged(scene.now, "T4", character.name, lost, sign, ma, origin=origin))


def restore(scene: Scene, character: Character, percent: Fraction, rule: str) -> None:
    blood = character.blood
    lost = blood.exactly(scene.now)
    if percent := min(percent, lost):
        left = float(1 - percent / lost)
        shares = {origin: share * left for origin, share in _spilled(character, scene.now).items()}
        leaks = tuple(Leak(origin, share, 0.0) for origin, share in shares.items() if share > _TRACE)
        count = _count(lost - percent, Fraction(), scene.now)
        scene.record(events.BloodRestored(scene.now, rule, character.name, count, leaks, round(float(percent), 2)))


def recover(scene: Scene, character: Character) -> None:
    """Restore the blood that a day of rest gives back, unless the character is still losing blood."""
    if not character.blood.rate:
        restore(scene, character, Fraction(str(scene.rules.blood_recovery)), "T4")


def _openings(character: Character) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return the entry behind each open artery, and that behind each open vein or other leak."""
    if not character.sheet.bleeds:
        return (), ()
    arteries = []
    veins = [stage.origin for _, stage, rung in stages.running(character) if rung.leaks] if character.stages else []
    for location in character.locations.values():
        if location.bleeding != "none":
            if location.open_bleeding == "arterial":
                arteries.append(location.bleeding_origin)
            elif location.open_bleeding == "venous":
                veins.append(location.bleeding_origin)
    # H4: fluid is lost once for each location, however many burns it has.
    seeping = {held.location: held.origin for held in reversed(character.conditions) if kind_of(held).leaks}
    return tuple(arteries), (*veins, *seeping.values())


@lru_cache(256)  # fractions are slow, and this is asked after all that happens to one who bleeds
def _flows(
    arteries: tuple[int, ...], veins: tuple[int, ...], artery_drain: float, venous_death: Seconds
) -> tuple[Fraction, tuple[tuple[int, float], ...]]:
    """Return the percentage of blood lost per second, and each entry with its part of that."""
    artery = Fraction(str(artery_drain)) / MINUTE
    flows = {origin: count * artery for origin, count in Counter(arteries).items()}
    for origin in veins:
        flows[origin] = flows.get(origin, 0) + Fraction(LETHAL, venous_death)
    return sum(flows.values(), Fraction()), tuple((origin, float(flow)) for origin, flow in flows.items())


def _signs(character: Character, now: Seconds) -> tuple[BloodSign | None, int]:
    whole = min(character.blood.at(now) // character.blood.scale, LETHAL)
    ma = 0 if character.sheet.ma is None else whole // MA_STEP * MA_COST
    for least, sign in SIGNS_FROM:
        if whole >= least:
            return sign, ma
    return None, ma


def _count(lost: Fraction, rate: Fraction, now: Seconds) -> Count:
    scale = lcm(lost.denominator, rate.denominator)
    return Count(lost.numerator * (scale // lost.denominator), rate.numerator * (scale // rate.denominator), now, scale)


def _spilled(character: Character, now: Seconds) -> dict[int, float]:
    seconds = now - character.blood.since
    return {leak.origin: share for leak in character.leaks if (share := leak.spilled + leak.per_second * seconds)}


def _blame(scene: Scene, character: Character) -> Iterator[int]:
    yield from greatest_first(_spilled(character, scene.now))


@classic.play.timed(Phase.DEATH, threat=True)
def bleeding_out(scene: Scene, character: Character) -> Iterator[Due]:
    if character.blood.rate:
        at = character.blood.reaches(LETHAL)
        yield death_at(at, scene, character, BLOOD_LOSS, "T4", _blame(scene, character))


@classic.play.timed(Phase.EXPIRY, rank=2)
def next_sign(scene: Scene, character: Character) -> Iterator[Due]:
    blood = character.blood
    if blood.rate:
        for at in (at for mark in _MARKS if (at := blood.reaches(mark)) >= scene.now):
            if _signs(character, at) != (character.blood_sign, character.blood_ma):
                yield Due(at, lambda: recount(scene, character))
                return


def lost_and_left(character: Character, now: Seconds) -> tuple[float, float | None]:
    """Return the percentage of blood lost and, for a character with ST, the litres that are left."""
    lost, st = min(float(character.blood.exactly(now)), 100.0), character.sheet.st
    return round(lost, 2), None if st is None else round(float(st * LITERS_PER_ST * (1 - lost / 100)), 2)


@classic.rulebook.relied_on("T4.vein")
def _from_a_vein(event: events.Event, died: events.Died) -> bool:
    return died.cause == BLOOD_LOSS and isinstance(event, events.BleedingStarted) and event.bleeding == "venous"
