"""How the story differs after a change to its past."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from msgspec import Struct

from ledger import Character, Reader, Receipt, Step, World, events, forecast, spell
from ledger.values.gametime import Seconds
from projections.narration import Narrator, words
from projections.narration.words import plain
from projections.status import numbers


class Change(Struct, frozen=True, gc=False):
    """One way in which the story is now different. `was` and `now` are the sentences that an entry lost and gained."""

    kind: Literal["dies", "lives", "differs", "set-aside", "restored", "entry"]
    text: str
    entry: int | None = None
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()


def taken_or_restored(reader: Reader, event: events.Undone | events.Redone) -> Iterator[Change]:
    for number in event.entries:
        command = next(reader.entries(after=number - 1, limit=1)).command
        verb = "taken back" if isinstance(event, events.Undone) else "back in the story"
        yield Change("entry", f"Entry {number} is {verb}: {spell(command, reader.calendar())}", number)


def outcomes(before: World, after: World) -> Iterator[Change]:
    """How two worlds differ, each with its dead."""
    old, new = ({each.names[0]: each for each in side.cast()} for side in (before, after))
    moment = after.rules.calendar.format
    if before.clock != after.clock:
        yield Change("differs", f"The clock is at {moment(after.clock)}, not {moment(before.clock)}.")
    for key, either in (old | new).items():
        was, now, name = old.get(key), new.get(key), either.name
        if was is None or now is None:
            yield Change("differs", f"{name} is {'no longer ' if now is None else ''}in the story.")
            continue
        if now.name != was.name:
            yield Change("differs", f"{was.name} is now called {name}.")
        if now.death != was.death:
            yield _death_changed(was, now, moment)
        elif was == now and before.clock == after.clock and before.rules == after.rules:
            continue
        elif forecast(before, was.name) and not forecast(after, name):
            yield Change("lives", f"{name} is out of danger.")
        if differences := list(_differences(_shown(before, was), _shown(after, now))):
            yield Change("differs", f"{name}: {'; '.join(differences)}.")


def _death_changed(was: Character, now: Character, moment: Callable[[Seconds], str]) -> Change:
    if now.death is None:
        return Change("lives", f"{now.name} no longer dies.")
    how = f"{words.dying(now.death.cause)}, at {moment(now.death.at)}"
    instead = f", not at {moment(was.death.at)}" if was.death and was.death.at != now.death.at else ""
    return Change("dies", f"{now.name} now dies {how}{instead}.")


def _shown(world: World, character: Character) -> dict[str, str]:
    """A character's state as phrases, by what they are about."""
    shown = numbers(world, character)
    told = {
        "ST": "none" if shown.st is None else str(shown.st),
        "DX": "none" if shown.dx is None else str(shown.dx),
        "blood lost": words.percent(shown.blood_lost),
        "fatigue": str(shown.fatigue),
        "shock": plain(shown.shock or "none"),
        "conditions": ", ".join(map(plain, [*shown.conditions, *(f"{k} {n}" for k, n in shown.stages.items())]))
        or "none",
    }
    for name, at in shown.locations.items():
        told[f"the {plain(name)}"] = " + ".join([f"{at.damage} damage", *at.marks()])
    return told


def _differences(was: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    return (f"{what} {value} (was {was[what]})" for what, value in now.items() if was.get(what, value) != value)


def revised_entries(narrator: Narrator, receipt: Receipt) -> Iterator[Change]:
    old, new = _by_entry(receipt.removed), _by_entry(receipt.added)
    for entry in [*new, *(entry for entry in old if entry not in new)]:
        was, now = old.pop(entry, ()), new.pop(entry, ())
        if now and now[0].set_aside:
            if not (was and was[0].set_aside):
                yield Change("set-aside", f"Entry {entry} is set aside: {now[0].set_aside}.", entry)
            continue
        had, has = _told(narrator, was), _told(narrator, now)
        lost, gained = tuple((had - has).elements()), tuple((has - had).elements())
        if now and was and was[0].set_aside:
            yield Change("restored", f"Entry {entry} fits again: {spell(now[0].command)}", entry, lost, gained)
        elif lost or gained:
            spelled = "; ".join(spell(step.command) for step in now or was)
            yield Change("entry", f"Entry {entry}{'' if now else ' is gone'}: {spelled}", entry, lost, gained)


def _by_entry(steps: Iterable[Step]) -> dict[int, tuple[Step, ...]]:
    grouped: dict[int, tuple[Step, ...]] = {}
    for step in steps:
        grouped[step.entry] = (*grouped.get(step.entry, ()), step)
    return grouped


def _told(narrator: Narrator, steps: tuple[Step, ...]) -> Counter[str]:
    lines = (narrator.line(event, step.entry, "") for step in steps for event in step.events)
    kept = (line for line in lines if line and line.in_story and line.event not in ("time-passed", "clock-stopped"))
    ignored = (
        it for step in steps for event in step.events if isinstance(event, events.TimePassed) for it in event.ignored
    )
    return Counter(
        [*(f"{line.time}  {line.full}" for line in kept), *(f"{it} no longer has any effect." for it in ignored)]
    )
