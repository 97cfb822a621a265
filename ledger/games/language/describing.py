"""Describes a character of a game that is a file: pools as gauges, and states as marks."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, get_args

from msgspec import Struct

from ledger.engine.display import Display, sample_of
from ledger.games.common import description as shared
from ledger.games.language import words
from ledger.games.language.actions import Attempt
from ledger.games.language.effects import PoolName
from ledger.games.language.play import Book, Character, Frame, Held, State, World
from ledger.games.language.play.state import Capacity
from ledger.games.language.schema import HIT
from ledger.model.description import Description, Gauge, Mark, Part, Plot, Sample, Shade
from ledger.model.dice import Dice
from ledger.model.gametime import Seconds, format_duration
from ledger.model.names import plain

_SHADES: tuple[Shade, ...] = get_args(Shade)


class PoolStatus(Struct, frozen=True):
    """A pool. `max` is null if it has none."""

    value: int
    max: int | None


class PooledPart(Part, frozen=True, kw_only=True):
    """A location, with its pools."""

    pools: dict[str, PoolStatus]


class FileStatus(Description, frozen=True, kw_only=True):
    """A character. `stats` is the sheet with what is derived from it, and `penalties` sums those of their states."""

    shortcuts = (HIT, "heal", *Description.shortcuts)

    locations: Mapping[str, PooledPart]
    stats: dict[str, Any]
    pools: dict[str, PoolStatus]
    penalties: dict[str, int]


def _seen(book: Book, world: World, character: Character, location: str) -> dict[str, Any]:
    level, levels = book.level_of(character, location), [it.name for it in book.levels]
    gravity = levels.index(level) if level in levels else 0
    # The levels are spread over the shades, of which the last is kept for what has killed.
    shade = _SHADES[2 + round(3 * (gravity - 1) / max(1, len(levels) - 2))] if gravity else _SHADES[0]
    conditions = _conditions(book, world, character, location)
    return {
        "kind": character.sheet.body[location],
        "state": level,
        "shade": shade,
        "gravity": gravity,
        "conditions": conditions,
    }


def _shown(book: Book, character: Character, location: str | None) -> Iterator[tuple[Held, State]]:
    for held in character.states.values():
        if held.location == location and (state := book.states.get(held.name)) and not state.written.hidden:
            yield held, state


def _conditions(book: Book, world: World, character: Character, location: str | None) -> list[str]:
    own = (held.name for held, state in _shown(book, character, location) if not state.is_level)
    return sorted({*own, *shared.condition_names(world, character, location)})


def _marks(book: Book, world: World, character: Character, location: str | None) -> list[Mark]:
    marks, now = [], character.own_time(world.clock)
    for held, state in _shown(book, character, location):
        frame, name = Frame(character, world.rules, now, location), plain(held.name)
        costs = ", ".join(f"{plain(what)} {amount(frame):+}" for what, amount in state.penalties.items())
        left = f" for {format_duration(held.until - now)}" if held.until else ""
        signs = name + (f" ({costs})" if costs else "") + left + (f": {it}" if (it := state.written.signs) else "")
        if character.death:
            marks += [] if state.is_level else [Mark(name, name if location else "")]
        elif state.is_level:
            marks += [Mark("", signs)] if signs != name else []
        else:
            urgent = held.name in book.dangerous
            marks.append(Mark(name, signs, "●" * urgent, f"● {name}" * urgent, urgency=int(urgent), outlined=urgent))
    return [*marks, *shared.condition_marks(world, character, location)]


def _own_pools(character: Character, location: str | None) -> dict[str, Capacity]:
    return {slot.name: it for slot, it in character.sheet.capacities.items() if slot.location == location}


def _pools(character: Character, location: str | None) -> dict[str, PoolStatus]:
    own = _own_pools(character, location)
    return {name: PoolStatus(character.pool(location, name), it.max) for name, it in own.items()}


def _gauges(book: Book, frame: Frame, location: str | None) -> Iterator[Gauge]:
    """Yield a gauge for each pool that is in use or that the file wants `shown`, health first."""
    character = frame.who
    for name, capacity in sorted(_own_pools(character, location).items(), key=lambda it: not it[1].health):
        value, most, moved = character.pool(location, name), capacity.max, character.offset(location, name)
        wanted = not location and (capacity.health or _is_shown(book, frame, None, name))
        if moved or wanted or capacity.start:
            label, reading = words.called(book, location, name), words.reading(value, most, "/")
            # A location's bar fills as it is hurt.
            share = min(1, character.lost(location, name) / most) if location and most else None
            brief = f"{plain(name)} {reading}" if moved or wanted else ""
            yield Gauge(label, value, most, brief, "", share, f"{reading} {plain(name)}", harm=not capacity.start)


def _is_shown(book: Book, frame: Frame, location: str | None, name: str) -> bool:
    pool = book.pools.get(PoolName(name, bool(location)))
    return bool(pool and pool.shown and pool.shown(Frame(frame.who, frame.rules, frame.now, location)))


def _shown_of_locations(book: Book, frame: Frame) -> Iterator[Gauge]:
    """Yield the pools of locations that are `shown` with the character's own."""
    for (location, name), capacity in frame.who.sheet.capacities.items():
        if location and _is_shown(book, frame, location, name):
            label, value = f"{plain(location)} {words.called(book, location, name)}", frame.who.pool(location, name)
            yield Gauge(label, value, capacity.max, f"{label} {words.reading(value, capacity.max, '/')}")


def _other_pools(book: Book, frame: Frame, location: str) -> list[Mark]:
    """Return a mark for each pool of a location that has changed, and that no gauge shows."""
    changed = (name for name in _own_pools(frame.who, location) if frame.who.offset(location, name))
    others = (name for name in changed if name != book.local_health and not _is_shown(book, frame, location, name))
    texts = (f"{words.called(book, location, name)} {frame.who.pool(location, name)}" for name in others)
    return [Mark(text, text, aside=True) for text in texts]


def _actions(book: Book, world: World, character: Character, location: str | None) -> Iterator[str]:
    """Yield the actions that apply now to a location, or to the whole character."""
    for name, action in book.actions.items():
        fits = (action.written.location or name == HIT) == (location is not None) and not character.death
        if fits and (
            name == HIT or action.written.options or Attempt(book, action, character, location).applies(world)
        ):
            yield name


def _for_json(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value.label if isinstance(value, Dice) else value


class FileDisplay(Display[World, Character]):
    description = FileStatus

    def __init__(self, book: Book) -> None:
        self._book = book

    def describe(self, world: World, character: Character) -> FileStatus:
        book, sheet = self._book, character.sheet
        frame = Frame(character, world.rules, character.own_time(world.clock))
        skills = (name for name, stat in book.definition.stats.items() if stat.medic and name in sheet.stats)
        locations = {
            name: PooledPart(
                **_seen(book, world, character, name),
                gauge=next(_gauges(book, frame, name), None) if book.local_health else None,
                marks=[*_marks(book, world, character, name), *_other_pools(book, frame, name)],
                actions=(*_actions(book, world, character, name), "heal"),
                pools=_pools(character, name),
            )
            for name in character.locations
        }
        return FileStatus(
            gauges=[*_gauges(book, frame, None), *_shown_of_locations(book, frame)],
            marks=_marks(book, world, character, None),
            tags=[f"{plain(name)} {sheet.stats[name]}" for name in skills],
            conditions=_conditions(book, world, character, None),
            actions=shared.likely_actions(character, [*_actions(book, world, character, None), "heal", "edit"]),
            locations=locations,
            stats=sheet.stats
            | {name: _for_json(value(frame)) for name, value in book.derived.items() if name not in sheet.stats},
            pools=_pools(character, None),
            penalties=book.penalties(character, world.rules, frame.now),
        )

    def glimpse(self, world: World, character: Character) -> Description:
        """Describe an NPC by the names of its states, and no more."""
        book = self._book

        def marks(location: str | None) -> list[Mark]:
            return [Mark(plain(name)) for name in _conditions(book, world, character, location)]

        locations = {
            name: Part(**_seen(book, world, character, name), marks=marks(name)) for name in character.locations
        }
        return Description(locations=locations, marks=marks(None), conditions=_conditions(book, world, character, None))

    def plots(self, world: World, character: Character) -> list[Plot]:
        """Chart health and each pool that has moved. With no total, health is the sum over the locations."""
        book, plots = self._book, []
        for name, capacity in _own_pools(character, None).items():
            if capacity.health or (character.offset(None, name) and not book.pool(None, name).kept):
                label, high = words.called(book, None, name), capacity.max or max(1, character.pool(None, name))
                plots.append(Plot(_sampled_as(name), label, high=high, harm=not capacity.start))
        if book.local_health and not book.health:
            label, pools = f"{words.called(book, 'any', book.local_health)} in all", character.sheet.pools.values()
            plots.insert(0, Plot("health", label, high=max(1, sum(it.start for it in pools if it.health))))
        return plots

    def sample(self, world: World, character: Character, at: Seconds) -> Sample:
        own = {_sampled_as(name): character.pool(None, name) for name in _own_pools(character, None)}
        local = [
            character.pool(*slot) for slot, it in character.sheet.capacities.items() if it.health and slot.location
        ]
        return sample_of(at, own | ({"health": sum(local)} if local else {}))


def _sampled_as(pool: str) -> str:
    return f"pool_{pool.replace('-', '_')}"
