"""Describes a character of a game that is a file: pools as gauges, and states as marks."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, get_args

from msgspec import Struct, structs

from ledger.engine.display import Display, sample_of, severity_of
from ledger.games.common import description as shared
from ledger.games.language import words
from ledger.games.language.actions import Attempt
from ledger.games.language.impacts import PoolName
from ledger.games.language.play import Book, Character, Frame, Held, State, World
from ledger.games.language.play.frame import as_read
from ledger.games.language.play.state import Capacity
from ledger.games.language.schema import HIT, in_formulas
from ledger.model.description import Description, Gauge, Mark, Part, Plot, Sample, Shade
from ledger.model.dice import Dice
from ledger.model.gametime import Seconds, format_duration
from ledger.model.names import plain

_SHADES: tuple[Shade, ...] = get_args(Shade)


class PoolStatus(Struct, frozen=True):
    """A pool. `max` is null if it has none."""

    value: int
    max: int | None


class StateStatus(Struct, frozen=True):
    """A state, or one instance of it, with the `values` that it carries. `until` is its end on the clock."""

    name: str
    location: str | None
    values: dict[str, Any]
    until: Seconds | None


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
    states: list[StateStatus]


class _View:
    """What is shown of one character at present. A `location` of None means the character as a whole."""

    def __init__(self, book: Book, world: World, who: Character, *, from_outside: bool = False) -> None:
        self.book, self.world, self.who, self.from_outside = book, world, who, from_outside
        self.now = who.own_time(world.clock)

    def frame(self, location: str | None = None) -> Frame:
        return Frame(self.who, self.world.rules, self.now, location)

    def visible(self, location: str) -> dict[str, Any]:
        """Return the fields of a `Part` that anyone can see, even of an NPC."""
        level, levels = self.book.level_of(self.who, location), [it.name for it in self.book.levels]
        gravity = levels.index(level) if level in levels else 0
        # The levels from the second to the worst are spread evenly over shades 2 to 5.
        shade = _SHADES[2 + round(3 * (gravity - 1) / max(1, len(levels) - 2))] if gravity else _SHADES[0]
        kind, conditions = self.who.sheet.body[location], self.conditions(location)
        return {"kind": kind, "state": level, "shade": shade, "gravity": gravity, "conditions": conditions}

    def shade_by_wounds(self, location: str) -> dict[str, Any]:
        """In a game with no levels, shade a wounded location by how much of its health, or the body's, is gone."""
        if self.book.levels or not any(it.location in (None, location) for it in self.who.wounds):
            return {}
        place = location if self.book.local_health else None
        pools = [(name, it.max) for name, it in _own_pools(self.who, place).items() if it.health and it.max]
        lost = sum(self.who.lost(place, name) for name, _ in pools) / max(1, sum(most for _, most in pools))
        return {"shade": _SHADES[2 + int(3 * min(1, lost))]} if lost else {}

    def _shown_states(self, location: str | None) -> Iterator[tuple[Held, State]]:
        for held in self.who.states.values():
            state = self.book.states.get(held.name)
            is_unseen = self.from_outside and (held.secret or (state and state.written.quiet))
            if held.location == location and state and state.is_an_ailment and not is_unseen:
                yield held, state

    def states(self) -> Iterator[StateStatus]:
        for location in (None, *self.who.locations):
            for held, state in (it for it in self._shown_states(location) if not it[1].is_level):
                values = {name: as_read(kind, held.values.get(name)) for name, kind in state.written.carried.items()}
                yield StateStatus(held.name, location, {name: _for_json(it) for name, it in values.items()}, held.until)

    def conditions(self, location: str | None) -> list[str]:
        own = (held.name for held, state in self._shown_states(location) if not state.is_level)
        return sorted({*own, *shared.condition_names(self.world, self.who, location)})

    def marks(self, location: str | None) -> Iterator[Mark]:
        """Yield a mark for each state and affliction. A level has one only if there is more to say than its name."""
        for held, state in self._shown_states(location):
            if state.written.quiet and not state.penalties:
                continue
            name, frame = words.named(held.name, state.written, held.values), self.frame().at(held)
            name += words.KEPT_SECRET * (held.secret and not held.given)
            amounts = ((what, amount(frame)) for what, amount in state.penalties.items())
            costs = ", ".join(f"{plain(what)} {amount:+}" for what, amount in amounts if amount)
            left = f" for {format_duration(held.until - self.now)}" if held.until else ""
            signs = name + (f" ({costs})" if costs else "") + left
            signs += f": {words.with_values(it, state.written, held.values)}" if (it := state.written.signs) else ""
            if state.is_level:
                if signs != name and not self.who.death:
                    yield Mark("", signs)
            elif self.who.death:
                yield Mark(name, name if location else "")
            elif held.name in self.book.dangerous:
                yield Mark(name, signs, "●", f"● {name}", urgency=1, outlined=True)
            else:
                yield Mark(name, signs)
        yield from shared.condition_marks(self.world, self.who, location)

    def pools(self, location: str | None) -> dict[str, PoolStatus]:
        own = _own_pools(self.who, location)
        return {name: PoolStatus(self.who.pool(location, name), it.max) for name, it in own.items()}

    def gauges(self, location: str | None) -> Iterator[Gauge]:
        """Yield a gauge for each pool that is in use or that the file wants `shown`, health first."""
        who = self.who
        for name, capacity in sorted(_own_pools(who, location).items(), key=lambda it: not it[1].health):
            value, most, moved = who.pool(location, name), capacity.max, who.offset(location, name)
            wanted = not location and (capacity.health or self._is_shown(None, name))
            pool = self.book.pools.get(PoolName(name, bool(location)))
            if pool and pool.written.quiet and pool.shown and not self._is_shown(location, name):
                continue
            if moved or wanted or capacity.start:
                label, reading = words.called(self.book, location, name), words.reading(value, most, "/")
                # A location's bar fills as it is hurt.
                share = min(1, who.lost(location, name) / most) if location and most else None
                brief = f"{plain(name)} {reading}" if moved or wanted else ""
                yield Gauge(label, value, most, brief, "", share, f"{reading} {plain(name)}", harm=not capacity.start)

    def _is_shown(self, location: str | None, name: str) -> bool:
        pool = self.book.pools.get(PoolName(name, bool(location)))
        return bool(pool and pool.shown and pool.shown(self.frame(location)))

    def gauges_from_locations(self) -> Iterator[Gauge]:
        """Yield a gauge for each pool of a location whose `shown` is true. These go beside the character's own."""
        for (location, name), capacity in self.who.sheet.capacities.items():
            if location and self._is_shown(location, name):
                label = f"{plain(location)} {words.called(self.book, location, name)}"
                value = self.who.pool(location, name)
                yield Gauge(label, value, capacity.max, f"{label} {words.reading(value, capacity.max, '/')}")

    def marks_of_pools(self, location: str) -> Iterator[Mark]:
        """Yield a mark for each pool of a location that has changed, and that no gauge shows."""
        for name in _own_pools(self.who, location):
            has_a_gauge = name == self.book.local_health or self._is_shown(location, name)
            if self.who.offset(location, name) and not has_a_gauge:
                text = f"{words.called(self.book, location, name)} {self.who.pool(location, name)}"
                yield Mark(text, text, aside=True)

    def tags(self, location: str) -> Iterator[str]:
        """Yield a location's numbers other than its health, such as its armour. A pool stands for its own stat."""
        pools = {name: it for name, it in self.pools(location).items() if name != self.book.local_health}
        yield from (f"{words.called(self.book, location, name)} {it.value}" for name, it in pools.items())
        for name, stat in self.book.definition.stats.items():
            if stat.per_location and name not in _own_pools(self.who, location):
                by_location = self.who.sheet.stats.get(name)
                yield f"{plain(name)} {by_location.get(location, 0) if isinstance(by_location, dict) else 0}"

    def actions(self, location: str | None) -> Iterator[str]:
        """Yield the actions that may apply now, with some options. A blow always does."""
        for name, action in self.book.actions.items() if not self.who.death else ():
            takes_a_location = action.written.location or name == HIT
            options = [in_formulas(it) for it in action.written.options]
            attempt = Attempt(self.book, action, self.who, location)
            if takes_a_location == bool(location) and (name == HIT or attempt.applies(self.world, options)):
                yield name


def _trait(character: Character, stat: str, shown: bool | str) -> str:
    """Say a stat that is `shown`, in the file's own phrase if it has one."""
    usual = character.sheet.in_words([stat])
    return shown.replace("{}", usual.removeprefix(f"{plain(stat)} ")) if isinstance(shown, str) else usual


def _own_pools(character: Character, location: str | None) -> dict[str, Capacity]:
    return {slot.name: it for slot, it in character.sheet.capacities.items() if slot.location == location}


def _for_json(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value.label if isinstance(value, Dice) else value


class FileDisplay(Display[World, Character]):
    description = FileStatus

    def __init__(self, book: Book) -> None:
        self._book = book

    def describe(self, world: World, character: Character) -> FileStatus:
        book, stats, view = self._book, character.sheet.stats, _View(self._book, world, character)
        written = book.definition.stats.items()
        tagged = [
            name
            for name, it in written
            if (it.medic or it.shown) and name in character.sheet.given and stats[name] != []
        ]
        derived = {name: _for_json(value(view.frame())) for name, value in book.derived.items() if name not in stats}
        locations = {
            name: PooledPart(
                **view.visible(name) | view.shade_by_wounds(name),
                gauge=next(view.gauges(name), None) if book.local_health else None,
                marks=[*view.marks(name), *view.marks_of_pools(name)],
                actions=(*view.actions(name), "heal"),
                pools=view.pools(name),
                tags=list(view.tags(name)),
            )
            for name in character.locations
        }
        return FileStatus(
            gauges=[*view.gauges(None), *view.gauges_from_locations()],
            marks=list(view.marks(None)),
            tags=[character.sheet.in_words([name]) for name in tagged],
            traits=[_trait(character, name, it) for name in tagged if (it := book.definition.stats[name].shown)],
            conditions=view.conditions(None),
            actions=shared.likely_actions(character, [*view.actions(None), "heal", "edit"]),
            locations=locations,
            stats=stats | derived,
            pools=view.pools(None),
            states=list(view.states()),
            penalties=book.penalties(character, world.rules, view.now),
        )

    def for_players(self, description: Description) -> Description:
        def told(held: StateStatus) -> StateStatus:
            values = {name: held.values[name] for name in self._book.states[held.name].written.told_values}
            return structs.replace(held, values=values)

        assert isinstance(description, FileStatus)
        return structs.replace(description, states=list(map(told, description.states)))

    def glimpse(self, world: World, character: Character) -> Description:
        """Describe an NPC by the names of its states, and no more."""
        view, states = _View(self._book, world, character, from_outside=True), self._book.states

        def called(name: str) -> str:
            return words.named(name, states[name].written, {}) if name in states else plain(name)

        def marks(location: str | None) -> list[Mark]:
            return [Mark(called(name)) for name in view.conditions(location)]

        locations = {name: Part(**view.visible(name), marks=marks(name)) for name in character.locations}
        return Description(locations=locations, marks=marks(None), conditions=view.conditions(None))

    def health(self, world: World, character: Character) -> float:
        """Go by the character's own health or, if only locations have any, by the sum of theirs."""
        pools = {slot: it.max for slot, it in character.sheet.capacities.items() if it.health and it.max}
        pools = {slot: most for slot, most in pools.items() if slot.location is None} or pools
        return 1 - sum(character.lost(*slot) for slot in pools) / max(1, sum(pools.values()))

    def severity(self, world: World, character: Character, location: str | None) -> str:
        view = _View(self._book, world, character)
        wanted = [location] if location and location in character.locations else list(character.locations)
        return severity_of(Part(**view.visible(name) | view.shade_by_wounds(name)) for name in wanted)

    def plots(self, world: World, character: Character) -> list[Plot]:
        """Chart health and each pool that has moved. If only locations have health, chart its sum."""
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
        capacities = character.sheet.capacities
        local = [character.pool(*slot) for slot, it in capacities.items() if it.health and slot.location]
        return sample_of(at, own | ({"health": sum(local)} if local else {}))


def _sampled_as(pool: str) -> str:
    return f"pool_{pool.replace('-', '_')}"
