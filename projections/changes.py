"""The differences that an undo, a redo or a correction makes to the story."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Literal

from msgspec import Struct

from ledger import Character, Reader, Receipt, Step, World, forecast, spell
from ledger.engine.game import Game
from ledger.engine.telling import Voice
from ledger.model import events, names, words
from ledger.model.commands.spelling import spell_option
from ledger.model.description import named
from ledger.model.names import plain
from ledger.timeline.parts import care_to_move, dropped
from projections.narration import Narrator
from projections.status import numbers


class Change(Struct, frozen=True, gc=False):
    """One way in which the story is now different. `was` and `now` are the sentences that an entry lost and gained."""

    kind: Literal[
        "dies",
        "still-dies",
        "lives",
        "differs",
        "revealed",
        "set-aside",
        "restored",
        "entry",
        "dropped",
        "care",
        "skipped",
    ]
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
    """Yield the differences between two worlds, which must both include their dead.

    `corrected` names the characters whose own entries were changed.
    """
    old, new = ({each.names[0]: each for each in side.cast()} for side in (before, after))
    voice, moment = after.voice, after.voice.moment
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
            yield _death_changed(was, now, voice)
        elif now.death and any(each in corrected for each in (*was.names, *now.names)):
            yield Change("still-dies", f"{name} still dies {voice.dying(now.death.cause)}, at {moment(now.death.at)}.")
        elif was == now and before.clock == after.clock and before.rules == after.rules:
            continue
        elif forecast(before, was.name) and not forecast(after, name):
            yield Change("lives", f"{name} is out of danger.")
        if differences := list(_differences(_shown(before, was), _shown(after, now))):
            yield Change("differs", f"{name}: {'; '.join(differences)}.")


def _newly_known(old: dict[str, Character], new: dict[str, Character]) -> Iterator[Change]:
    """Yield a change for each secret that a change to the past has revealed to the players."""
    gone = [each.name for key, each in old.items() if each.sheet.hidden and key not in new]
    # A character who appears just as a hidden one disappears is probably the same one under another name.
    seen = [
        now.name for key, now in new.items() if now.public_names and (old[key].sheet.hidden if key in old else gone)
    ]
    bared = [now.name for key, now in new.items() if key in old and old[key].sheet.npc and not now.sheet.npc]
    if seen:
        yield Change("revealed", f"The players now know of {names.listing(seen)}.")
    if bared:
        yield Change("revealed", f"The players now see the numbers of {names.listing(bared)}.")
    for key, now in new.items():
        if key in old and (bare := [name for name in old[key].secret_names if name in now.public_names]):
            yield Change("revealed", f"The players now know of the name {names.listing(bare)}.")
    if gone:
        yield Change("revealed", f"Text that names {names.listing(gone, 'or')} is no longer masked for the players.")


def _death_changed(was: Character, now: Character, voice: Voice) -> Change:
    moment = voice.moment
    if now.death is None:
        return Change("lives", f"{now.name} no longer dies.")
    how = f"{voice.dying(now.death.cause)}, at {moment(now.death.at)}"
    instead = f", not at {moment(was.death.at)}" if was.death and was.death.at != now.death.at else ""
    return Change("dies", f"{now.name} now dies {how}{instead}.")


def _shown(world: World, character: Character) -> dict[str, str]:
    """Return a character's state as short phrases, keyed by gauge, by location or by "conditions"."""
    shown = numbers(world, character)
    told = {each.name: words.percent(each.value) if each.unit == "%" else f"{each.value:g}" for each in shown.gauges}
    told["conditions"] = ", ".join(named(shown.marks)) or "none"
    for name, at in shown.locations.items():
        amount = f"{at.gauge.value:g} {at.gauge.name}" if at.gauge else at.state
        told[f"the {plain(name)}"] = " + ".join([amount, *named(at.marks)])
    return told


def _differences(was: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for what in now | was:
        if (old := was.get(what, "none")) != (new := now.get(what, "none")):
            yield f"{what} {new} (was {old})"


def revised_entries(narrator: Narrator, players: Narrator, receipt: Receipt) -> Iterator[Change]:
    old, new = _by_entry(receipt.removed), _by_entry(receipt.added)
    for entry in [*new, *(entry for entry in old if entry not in new)]:
        was, now = old.pop(entry, ()), new.pop(entry, ())
        if now and now[0].set_aside:
            if not (was and was[0].set_aside):
                yield Change("set-aside", f"Entry {entry} is set aside: {now[0].set_aside}.", entry)
            continue
        if _notes(was) and _notes(now, players) and not _notes(was, players):
            yield Change("revealed", f"The players can now read the note in entry {entry}.", entry)
        had, has = _told(narrator, was), _told(narrator, now)
        lost, gained = tuple((had - has).elements()), tuple((has - had).elements())
        if now and was and was[0].set_aside:
            yield Change("restored", f"Entry {entry} fits again: {spell(now[0].command)}", entry, lost, gained)
        elif lost or gained:
            spelled = "; ".join(spell(step.command) for step in now or was)
            yield Change("entry", f"Entry {entry}{'' if now else ' is gone'}: {spelled}", entry, lost, gained)


def left_behind(game: Game, receipt: Receipt) -> Iterator[Change]:
    """Say which options an amend dropped, and which care stayed behind when it moved a blow."""
    if options := [spell_option(field, value) for field, value in dropped(game, receipt)]:
        yield Change("dropped", f"The new command leaves out {names.listing(options)}.")
    if care := [str(each.entry) for each in care_to_move(game, receipt)]:
        which = f"{'entries' if care[1:] else 'entry'} {names.listing(care)}"
        yield Change("care", f"The blow has moved, but the care that it got in {which} has not.")


def _notes(steps: Iterable[Step], audience: Narrator | None = None) -> set[str]:
    """Return the texts of the notes among these steps, or of those that an audience is told."""
    notes = (event for step in steps for event in step.events if isinstance(event, events.Noted))
    return {note.text for note in notes if audience is None or audience.line(note, 0, "")}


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
