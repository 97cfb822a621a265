"""How the story differs after a change to its past."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Literal

from msgspec import Struct

from ledger import Character, Reader, Receipt, Step, World, events, forecast, spell
from ledger.values import names
from ledger.values.gametime import Seconds
from projections.narration import Narrator, words
from projections.narration.words import plain
from projections.status import numbers


class Change(Struct, frozen=True, gc=False):
    """One way in which the story is now different. `was` and `now` are the sentences that an entry lost and gained."""

    kind: Literal["dies", "still-dies", "lives", "differs", "revealed", "set-aside", "restored", "entry"]
    text: str
    entry: int | None = None
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()


def taken_or_restored(reader: Reader, event: events.Undone | events.Redone) -> Iterator[Change]:
    for number in event.entries:
        command = next(reader.entries(after=number - 1, limit=1)).command
        verb = "taken back" if isinstance(event, events.Undone) else "back in the story"
        yield Change("entry", f"Entry {number} is {verb}: {spell(command, reader.calendar())}", number)


def outcomes(before: World, after: World, corrected: Collection[str] = ()) -> Iterator[Change]:
    """Say how two worlds differ, each with its dead. `corrected` names those whose own entries were changed."""
    old, new = ({each.names[0]: each for each in side.cast()} for side in (before, after))
    moment = after.rules.calendar.format
    if before.clock != after.clock:
        yield Change("differs", f"The clock is at {moment(after.clock)}, not {moment(before.clock)}.")
    yield from _newly_known(old, new)
    for key, either in (old | new).items():
        was, now, name = old.get(key), new.get(key), either.name
        if was is None or now is None:
            yield Change("differs", f"{name} is {'no longer ' if now is None else ''}in the story.")
            continue
        if now.name != was.name:
            yield Change("differs", f"{was.name} is now called {name}.")
        if now.death != was.death:
            yield _death_changed(was, now, moment)
        elif now.death and any(each in corrected for each in (*was.names, *now.names)):
            yield Change("still-dies", f"{name} still dies {words.dying(now.death.cause)}, at {moment(now.death.at)}.")
        elif was == now and before.clock == after.clock and before.rules == after.rules:
            continue
        elif forecast(before, was.name) and not forecast(after, name):
            yield Change("lives", f"{name} is out of danger.")
        if differences := list(_differences(_shown(before, was), _shown(after, now))):
            yield Change("differs", f"{name}: {'; '.join(differences)}.")


def _newly_known(old: dict[str, Character], new: dict[str, Character]) -> Iterator[Change]:
    """Say what the players can see after a change to the past, and could not before it."""
    gone = [each.name for key, each in old.items() if each.sheet.hidden and key not in new]
    # One who is added in the place of a hidden one is most likely the same, by another name.
    seen = [
        now.name for key, now in new.items() if now.public_names and (old[key].sheet.hidden if key in old else gone)
    ]
    bared = [now.name for key, now in new.items() if key in old and old[key].sheet.npc and not now.sheet.npc]
    if seen:
        yield Change("revealed", f"The players now know of {names.listing(seen)}.")
    if bared:
        yield Change("revealed", f"The players now see the numbers of {names.listing(bared)}.")
    if gone:
        yield Change("revealed", f"Text that names {names.listing(gone, 'or')} is no longer masked for the players.")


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
        if any(note.secret for note in _notes(was)) and any(not note.secret for note in _notes(now)):
            yield Change("revealed", f"The players can now read the note in entry {entry}.", entry)
        had, has = _told(narrator, was), _told(narrator, now)
        lost, gained = tuple((had - has).elements()), tuple((has - had).elements())
        if now and was and was[0].set_aside:
            yield Change("restored", f"Entry {entry} fits again: {spell(now[0].command)}", entry, lost, gained)
        elif lost or gained:
            spelled = "; ".join(spell(step.command) for step in now or was)
            yield Change("entry", f"Entry {entry}{'' if now else ' is gone'}: {spelled}", entry, lost, gained)


def _notes(steps: Iterable[Step]) -> Iterator[events.Noted]:
    return (event for step in steps for event in step.events if isinstance(event, events.Noted))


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
