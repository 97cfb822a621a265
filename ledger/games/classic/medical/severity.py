"""L1 and L2: a location's severity, which rises with damage and falls with healing."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypedDict, get_args

from ledger.engine.machine import HEALED, HIT, REFITTED, RESTED, TREATED, Machine, Move, Transition, rung
from ledger.engine.rulebook import Cause
from ledger.games.classic import events
from ledger.games.classic.character import SEVERE_OR_WORSE, Character, Location, blows
from ledger.games.classic.game import Scene, World, classic
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.values import Severity
from ledger.games.common.death import death_timer, die, greatest_first

STRAINED = "strained"
WOUND = classic.rulebook.can_kill(Cause("wound", "a fatal wound", local=True))


def _bounds(rules: HouseRules) -> list[tuple[str, str]]:
    minor, major, severe, fatal = ("B" if each == 1 else f"{each:g}B" for each in rules.severity_multiples)
    return [
        ("D", "severity"),
        ("0", "healthy"),
        (f"up to {minor}", "minor"),
        (f"over {minor}, up to {major}", "major"),
        (f"over {major}, up to {severe}", "severe"),
        (f"over {severe}, under {fatal}", "critical"),
        (f"{fatal} or more", "fatal"),
    ]


classic.rulebook.rule(
    "L1",
    "Severity",
    """Each location totals its own damage D, which is measured against its base hits B. A hurt location that has no
    base hits is simply wounded, and heals like a minor wound.""",
    table=_bounds,
    leads_to=("wound",),
)
classic.rulebook.rule(
    "L2",
    "The head",
    """A head is fatally hurt where any other location would be severe: at more than twice its base hits, by default.
    The bounds in force are {severity_multiples} times base hits (severity_multiples), and this is the second.""",
    rulings={
        "double": """The source has both 'twice' and 'over twice'. Damage exactly at the bound is survived, unless
        {head_dies_at_double:key} is set.""",
    },
    leads_to=("wound",),
)


class Load(NamedTuple):
    """The input to the severity machine's guards: a location's damage D and base hits B (0 if the sheet has none)."""

    damage: int
    base: int
    head: bool
    head_dies_at_double: bool
    multiples: tuple[float, ...] = (1, 2, 3, 4)

    def over(self, bound: int) -> int:
        """Return how far the damage exceeds severity bound `bound` (1 to 4), in hundredths. 0 means exactly at it."""
        return self.damage * 100 - round(self.multiples[bound - 1] * 100) * self.base


def _rung(
    lower: str, upper: str, reached: Callable[[Load], bool], when: str, head: bool | None = None
) -> list[Transition]:
    """Return the edges between two severities. With `head`, they are for a head alone, or for any other location."""
    up = [HIT, STRAINED] if lower in SEVERE_OR_WORSE else [HIT]
    down = [HEALED] if upper == "fatal" else [TREATED, HEALED, RESTED]  # only a miracle comes soon enough
    edges = rung(lower, upper, reached, when, up, down)
    return [it._replace(guard=partial(_only_for, head, it.guard or bool)) for it in edges]


def _only_for(head: bool | None, guard: Callable[[Load], bool], load: Load) -> bool:
    return head in (None, load.head) and guard(load)


def _kills_head(load: Load) -> bool:
    return load.over(2) >= 0 if load.head_dies_at_double else load.over(2) > 0


def rule_for(location: Location) -> str:
    return "L2" if location.kind == "head" else "L1"


def _load(rules: HouseRules, character: Character, location: Location, damage: int) -> Load:
    base = character.sheet.hits.get(location.name, 0)
    return Load(damage, base, location.kind == "head", rules.head_dies_at_double, rules.severity_multiples)


def _killed(scene: Scene, character: Character, location: Location, move: Move) -> None:
    die(scene, character, WOUND, rule_for(location), greatest_first(blows(location)), location.name)


SEVERITY: Machine[Scene, Character, Location, Severity] = Machine(
    "severity",
    get_args(Severity),
    [
        *_rung("healthy", "wounded", lambda load: load.damage > 0 and not load.base, "D > 0, no base hits"),
        Transition(REFITTED, "wounded", "minor", lambda load: load.base > 0, drawn=False),
        *_rung("healthy", "minor", lambda load: load.damage > 0, "D > 0"),
        *_rung("minor", "major", lambda load: load.over(1) > 0, "D > B"),
        *_rung("major", "fatal", _kills_head, "head, D > 2B", head=True),
        *_rung("major", "severe", lambda load: load.over(2) > 0, "D > 2B", head=False),
        *_rung("severe", "critical", lambda load: load.over(3) > 0, "D > 3B"),
        *_rung("critical", "fatal", lambda load: load.over(4) >= 0, "D ≥ 4B", head=False),
        Transition(
            "kill", "fatal", when="at once", timer=death_timer(WOUND, lambda scene, *_: scene.now), effect=_killed
        ),
    ],
    state=lambda character, location: location.severity,
    running=lambda character: [at for at in character.locations.values() if at.severity == "fatal"],
)
classic.play.machine(SEVERITY)


@classic.replay.moved_by(
    events.Hit,
    events.Damaged,
    events.Strained,
    events.SeverityReassessed,
    events.Treated,
    events.Healed,
    events.HealedNaturally,
)
def _moved(world: World, event: events.DamageChanged) -> Move:
    character = world.playing[event.who]
    at = character.locations[event.location]
    facts = _load(world.rules, character, at, event.damage)
    return Move(SEVERITY.name, at.name, at.severity, event.severity, REFITTED, facts, ladder=True)


class NewDamage(TypedDict):
    """A change in a location's damage and severity, as keyword arguments for `events.DamageChanged`."""

    before: int
    damage: int
    was: Severity
    severity: Severity


def change(scene: Scene, character: Character, location: Location, damage: int, trigger: str) -> NewDamage:
    """Return a location's damage and severity before and after its damage becomes `damage`, without applying it."""
    severity = SEVERITY.climb(location.severity, trigger, _load(scene.rules, character, location, damage))
    return NewDamage(before=location.damage, damage=damage, was=location.severity, severity=severity)


def reassess(scene: Scene, character: Character) -> None:
    for location in character.locations.values():
        now = change(scene, character, location, location.damage, REFITTED)
        if now["severity"] != location.severity:
            scene.record(
                events.SeverityReassessed(
                    scene.now, rule_for(location), character.name, location.name, **now, origin=scene.entry
                )
            )


def worst_hurt(locations: Iterable[Location]) -> Location | None:
    """Return the worst-hurt location by severity, then damage, or None if none is hurt. Ties go to body order."""
    hurt = (location for location in locations if location.damage)
    return max(hurt, key=lambda at: (get_args(Severity).index(at.severity), at.damage), default=None)


def peril(character: Character, location: Location, rules: HouseRules) -> float:
    """Return a location's damage on a scale of 0 to 1, where 1 is fatal damage or, with no base hits, full ST."""
    sheet = character.sheet
    if base := sheet.hits.get(location.name):
        fatal = base * rules.severity_multiples[1 if location.kind == "head" else 3]
        return round(min(1.0, location.damage / fatal), 3)
    return round(min(1.0, sheet.points(location.damage) / (sheet.st or location.damage or 1)), 3)


def shade(location: Location, peril: float) -> Severity:
    """Return the severity that sets a location's display colour.

    A hurt location without base hits is only ever `wounded`, so its colour follows `peril` instead.
    """
    if location.severity != "wounded" or peril < 0.4:
        return location.severity
    return "major" if peril < 0.7 else "severe" if peril < 1 else "critical"


@classic.rulebook.relied_on("L2.double")
def _by_the_head(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.Died) and event.rule == "L2"
