"""The part of a character's description that is the same in every game."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ledger.engine.display import Display
from ledger.engine.world import World
from ledger.model import names
from ledger.model.character import Character
from ledger.model.description import Description, Gauge, Mark, Part
from ledger.model.facts import Condition
from ledger.model.gametime import Seconds, format_duration


class PlainDisplay(Display[World, Character]):
    def describe(
        self, world: World, character: Character, gauges: Iterable[Gauge] = (), actions: Iterable[str] = ()
    ) -> Description:
        """Describe a character by their conditions, with a game's own `gauges` and `actions`."""
        return _by_conditions(
            world,
            character,
            partial(condition_marks, world, character),
            gauges=list(gauges),
            tags=[f"medic {character.sheet.medic_skill}"] if character.sheet.medic_skill else [],
            actions=likely_actions(character, actions),
        )

    def glimpse(self, world: World, character: Character) -> Description:
        def marks(location: str | None) -> list[Mark]:
            return [Mark(names.plain(name)) for name in condition_names(world, character, location)]

        return _by_conditions(world, character, marks)


def _by_conditions(
    world: World, character: Character, marks: Callable[[str | None], list[Mark]], **more: Any
) -> Description:
    parts = {
        name: Part(kind=at.kind, marks=marks(name), conditions=condition_names(world, character, name))
        for name, at in character.locations.items()
    }
    return Description(locations=parts, marks=marks(None), conditions=condition_names(world, character, None), **more)


def likely_actions(character: Character, own: Iterable[str]) -> tuple[str, ...]:
    living = (*own, "activity", "effect", "afflict", "cure", "rename", "retire")
    return (
        *(["reveal"] if character.sheet.hidden else []),
        *(("miracle", "retire", "note") if character.death else living),
        *(["hide"] if character.sheet.npc and not character.sheet.hidden else []),
    )


def condition_names(world: World, character: Character, location: str | None, also: str | None = None) -> list[str]:
    here = (it for it in character.conditions if it.location == location)
    listed = {it.name for it in here if not world.game.rulebook.kind_of(it).part_of}
    return sorted(listed | {also} if also else listed)


def condition_marks(world: World, character: Character, location: str | None) -> list[Mark]:
    """Return the marks for the conditions of a location, or of the whole body if `location` is None.

    For the dead, a location's marks have no durations or numbers, and the whole body's have no signs.
    """
    marks, now = [], character.own_time(world.clock)
    for held in character.conditions:
        if held.location == location:
            kind = world.game.rulebook.kind_of(held)
            left = f" for {format_duration(held.until - now)}" if held.until else ""
            if (least := not_before(world, held)) > now:
                left = f" for {format_duration(least - now)} or more"
            signs = f"{in_words(held)}{left}: {kind.signs}"
            if character.death:
                signs = in_words(held, numbers=False) if location else ""
            marks.append(Mark("" if kind.part_of else names.plain(held.name), signs))
    return marks


def not_before(world: World, condition: Condition) -> Seconds:
    """Return the first second at which a condition can end by itself, however soon its wound heals."""
    least = world.game.rulebook.kind_of(condition).lasts_at_least
    return condition.since + world.rules.seconds(least) if least else 0


def in_words(held: Condition, *, numbers: bool = True) -> str:
    """Return a condition's name with its details, such as `venom (1d3 damage every 1m)`."""
    costs = held.costs()
    if (course := held.course) and course.every and (course.damage or course.heals):
        does = f"{course.damage} damage" if course.damage else f"heals {course.heals}"
        costs.append(f"{does} every {format_duration(course.every)}")
    particulars = ", ".join(filter(None, [held.detail, *costs])) if numbers and costs else held.detail
    return names.plain(held.name) + (f" ({particulars})" if particulars else "")
