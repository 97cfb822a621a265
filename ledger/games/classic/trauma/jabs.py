"""T7 and T9: jabs (puncture wounds), and the night check that decides whether they become infected."""

from collections.abc import Iterator

from ledger.engine.machine import Due
from ledger.engine.remedies import Remedy
from ledger.engine.rulebook import Cause
from ledger.games.classic import events
from ledger.games.classic.character import Character, Location, NightCheck
from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Case, Phase, Scene, ailment, classic
from ledger.games.classic.trauma import bands, bleeding
from ledger.games.classic.trauma.clubs import EDEMA
from ledger.games.classic.trauma.infection import INFECTION
from ledger.games.classic.values import Unchecked
from ledger.games.common.death import death_at, greatest_first
from ledger.games.common.medics import referees_cure
from ledger.model.gametime import DAY, HOUR

NIGHT = 8 * HOUR
OPEN_WOUND_DICE = 3
INFECTS, SWELLS, SPREADS = -1, -5, -8
BACTEREMIA = ailment("bacteremic-shock", "T9", "the infection has got into the blood", kills=True)

classic.rulebook.rule(
    "T7",
    "Jabs",
    """A jab of the third band finds an artery. A lesser one bleeds too little to wash itself out, and is looked at in
    the night check. The source begins a sentence on jabs of the second band and never ends it; they bring nothing more.
    The bands begin at {band_starts} points.""",
    leads_to=("blood-loss", "tourniquet", "bacteremia"),
)
classic.rulebook.rule(
    "T9",
    "The night check",
    "Jabs fester overnight. Those not yet checked are totalled, at the points they were dealt, and set against ST.",
    rulings={
        "night": """Night means that the rest count has gained 8 hours, without falling to 0, after the oldest such
        wound. A short pause does no harm. One who will not sleep is checked after 24 hours.""",
        "which-jabs": """Jabs of the third band have bled clean, and do not count. A jab that has healed counts, and can
        still infect.""",
        "taken-from": """The jabs are taken from full ST; {jab_check:key} can make that current-st, or total, which
        takes them from 0.""",
        "second-bacteremia": "A second bacteremia does not start the count of days again.",
    },
    table=[
        ("result", "effect"),
        ("0 or more", "nothing"),
        ("-1 to -4", "every jabbed location is infected"),
        ("-5 to -7", "infected, and DX -1 of edema for each jab until its infection ends"),
        ("-8 or less", "infected, and bacteremic shock: death in as many days as full ST"),
    ],
)


def _checked_together(event: events.Event) -> list[int]:
    return [jab.origin for jab in event.jabs] if isinstance(event, events.NightChecked) else []


DEATH_BY_BACTEREMIA = classic.rulebook.can_kill(
    Cause(
        "bacteremia",
        rests_on=("T9.night", "T9.taken-from"),
        shares_blame=_checked_together,
        no_remedy="nothing stops it before the night check; after that, `cure` the bacteremic-shock",
    )
)


def jab(scene: Scene, victim: Character, location: Location, points: int) -> None:
    if bands.band(scene, victim, points) == bands.HEAVY:
        bleeding.open_vessel(scene, victim, location, "arterial", "T7")
    else:
        leave_unchecked(scene, victim, location, "T7", points)


def leave_unchecked(scene: Scene, victim: Character, location: Location, rule: str, points: int = 0) -> None:
    """Queue a wound for the night check: a jab or, if `points` is 0, a wound that is open to infection (H5)."""
    if victim.sheet.mook or victim.sheet.st is None:
        return
    night = victim.night or NightCheck((), scene.now, victim.rest.at(scene.now))
    wound = Unchecked(scene.entry, location.name, points)
    scene.record(
        events.WoundLeftUnchecked(scene.now, rule, victim.name, wound, night.since, night.rested, origin=scene.entry)
    )


@classic.play.timed(Phase.NIGHT, threat=True)
def nightfall(scene: Scene, character: Character) -> Iterator[Due]:
    if night := character.night:
        yield Due(night.since + DAY, lambda: _check(scene, character, night))
        if character.rest.rate:
            yield Due(character.rest.reaches(night.rested + NIGHT), lambda: _check(scene, character, night))


def _check(scene: Scene, character: Character, night: NightCheck) -> None:
    jabs = tuple(wound for wound in night.wounds if wound.points)
    against = {"full-st": character.sheet.st, "current-st": character.st, "total": 0}[scene.rules.jab_check] or 0
    result = against - sum(jab.points for jab in jabs) if jabs else None
    deepest = greatest_first({wound.origin: wound.points for wound in night.wounds})[0]
    scene.record(events.NightChecked(scene.now, "T9", character.name, jabs, against, result, origin=deepest))

    if result is not None and result <= INFECTS:
        for name, origin in {jab.location: jab.origin for jab in jabs}.items():
            INFECTION.fire(scene, character, character.locations[name], "infect", "T9", origin)
        if SPREADS < result <= SWELLS:
            for jab in jabs:
                location = character.locations[jab.location]
                begin(scene, character, EDEMA, location, rule="T9", lasts="infection", origin=jab.origin)
        if result <= SPREADS and not character.having(BACTEREMIA.name):
            begin(scene, character, BACTEREMIA, origin=deepest)

    for name, origin in {wound.location: wound.origin for wound in night.wounds if not wound.points}.items():
        if not save(scene, character, OPEN_WOUND_DICE, "H5", "infection", location=name, origin=origin):
            INFECTION.fire(scene, character, character.locations[name], "infect", "H5", origin)


@classic.play.timed(Phase.DEATH, threat=True)
def bacteremia(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.having(BACTEREMIA.name):
        at = held.since + (character.sheet.st or 0) * DAY
        yield death_at(at, scene, character, DEATH_BY_BACTEREMIA, "T9", [held.origin])


@classic.care.remedy(rank=11)
def _cure(case: Case) -> Iterator[Remedy]:
    if case.patient.having(BACTEREMIA.name):
        yield referees_cure(case, BACTEREMIA.name, DEATH_BY_BACTEREMIA)
