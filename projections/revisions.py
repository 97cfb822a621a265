"""What an undo, a redo or a correction did to the entries of the story."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger import Death, Reader, Receipt, Refused, Step, World, spell
from ledger.engine.game import Game
from ledger.engine.wrapping import as_played
from ledger.model import events, names, words
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend, Insert, PartialCommand, Retract
from ledger.model.commands.fields import Field, fields_of, patient_of
from ledger.model.commands.spelling import spell_option
from ledger.model.facts import Roll
from ledger.model.progress import counted
from ledger.timeline.care import care_given, move_in
from ledger.timeline.revise import rolls_of
from projections.changes import Change, deaths_changed
from projections.narration import Narrator

_MOST_ROLLS = 5
_MOST_RETOLD = 1_000  # entries


class Revision(NamedTuple):
    """The net effect of some corrections: each changed entry's steps as they `were` before all and `are` after all.

    `own` are the entries that the corrections named or inserted, and `receipts` those of the corrections.
    """

    were: dict[int, list[Step]]
    are: dict[int, list[Step]]
    own: list[int]
    receipts: Sequence[Receipt]

    @classmethod
    def of(cls, receipts: Sequence[Receipt]) -> "Revision":
        were: dict[int, list[Step]] = {}
        are: dict[int, list[Step]] = {}
        for receipt in receipts:
            for step in receipt.removed:
                if not _take(are, step):  # an earlier one of these corrections did not put it there
                    _put(were, step)
            for step in receipt.added:
                _put(are, step)
        own = [it.command.entry if isinstance(it.command, Amend | Retract) else it.entry or 0 for it in receipts]
        return cls(were, are, list(dict.fromkeys(own)), receipts)

    def in_order(self) -> list[int]:
        """Return the changed entries by game time, and within a second by number."""

        def began(entry: int) -> int:
            for step in (*self.are.get(entry, ()), *self.were.get(entry, ())):
                if step.events:
                    return int(step.events[0].at)
            return 0

        # Two stable sorts, since a key of both for each of many thousands takes megabytes.
        return sorted(sorted([*self.are, *(it for it in self.were if it not in self.are)]), key=began)

    def patients(self) -> set[str]:
        """Return the names of those whom the corrected commands were for, before or after."""
        steps = (step for side in (self.were, self.are) for entry in self.own for step in side.get(entry, ()))
        return {name for step in steps if (name := patient_of(step.command))}


def taken_or_restored(reader: Reader, event: events.Undone | events.Redone) -> Iterator[Change]:
    """Name each entry of an undo or a redo. Many are first summed up, by the sessions and fights that they begin."""
    verb, each = "taken back" if isinstance(event, events.Undone) else "back in the story", []
    begun: list[str] = []
    for number in counted("Listing the entries", event.entries):
        entry = next(reader.entries(after=number - 1, limit=1))
        for start in (it for it in entry.events if isinstance(it, events.FightBegan | events.SessionStarted)):
            kind = "fight" if isinstance(start, events.FightBegan) else "session"
            begun.append(f'the {kind} "{start.title}"' if start.title else f"a {kind}")
        whose = "" if entry.author in (None, names.REFEREE) else f", by {entry.author},"
        told = f"Entry {number}{whose} is {verb}: {spell(entry.command, reader.calendar())}"
        each.append(Change("entry", told, number))
    if each[1:] and begun:
        whole = names.listing(begun[::-1] if isinstance(event, events.Undone) else begun)
        yield Change("turns", f"That is {len(each):,} entries, with {whole} and all that followed.")
    yield from each


def deaths_of_the_retired(reader: Reader, receipts: Iterable[Receipt], before: World, after: World) -> Iterator[Change]:
    """Tell of the deaths that came or went for those who are not in both worlds.

    The retired are too many to compare, so this counts the deaths in the steps that changed.
    """
    gained: dict[str, Counter[Death]] = defaultdict(Counter)
    for sign, happened in counted(
        "Comparing the deaths", (each for it in receipts for each in _events_changed(reader, it))
    ):
        for died in (event for event in happened if isinstance(event, events.Died)):
            gained[after.name_now(before.name_now(died.who))][Death(died.cause, died.at)] += sign
    for name, change in gained.items():
        if (now := reader.ever_named(name)) and not (before.counterpart(now) and after.counterpart(now)):
            (had := Counter(now.deaths)).subtract(change)
            if +had != Counter(now.deaths):
                yield from deaths_changed(had.elements(), None, now, after.voice)


def _events_changed(reader: Reader, receipt: Receipt) -> Iterator[tuple[int, tuple[events.Event, ...]]]:
    """Yield the events that a write put into the story, with 1, and those that it took out, with -1."""
    yield 1, receipt.events
    yield from ((1, step.events) for step in receipt.added)
    yield from ((-1, step.events) for step in receipt.removed)
    if isinstance(event := receipt.events[0], events.Undone | events.Redone):
        way = -1 if isinstance(event, events.Undone) else 1
        for entry in (next(reader.entries(after=number - 1, limit=1)) for number in event.entries):
            yield way, entry.events
            if entry.rewrite:
                yield from ((way, step.events) for step in entry.rewrite.added)
                yield from ((-way, step.events) for step in entry.rewrite.removed_of(reader.replaced_by(entry.entry)))


def revised_entries(narrator: Narrator, players: Narrator, revision: Revision) -> Iterator[Change]:
    """Tell how each entry now reads. Past the first `_MOST_RETOLD`, those that only read differently are counted."""
    retold, untold = 0, list[int]()
    for entry in counted("Finding new rolls", revision.in_order()):
        was, now = revision.were.get(entry, []), revision.are.get(entry, [])
        if now and now[0].set_aside:
            if not (was and was[0].set_aside):
                yield Change("set-aside", f"Entry {entry} is set aside: {now[0].set_aside}.", entry)
            continue
        if _notes(was) and _notes(now, players) and not _notes(was, players):
            yield Change("revealed", f"The players can now read the note in entry {entry}.", entry)
        if retold >= _MOST_RETOLD and was and now and not was[0].set_aside and entry not in revision.own:
            untold.append(entry)
            continue
        had, has = _told(narrator, was), _told(narrator, now)
        lost, gained = tuple((had - has).elements()), tuple((has - had).elements())
        if now and was and was[0].set_aside:
            yield Change("restored", f"Entry {entry} fits again: {spell(now[0].command)}", entry, lost, gained)
        elif lost or gained:
            spelled = "; ".join(spell(step.command) for step in now or was)
            yield Change("entry", f"Entry {entry}{'' if now else ' is gone'}: {spelled}", entry, lost, gained)
            retold += 1
    if untold:
        more = words.count(len(untold), "later entry has", "later entries have")
        yield Change("entry", f"{more} changed too, from entry {untold[0]} on: see `replay`.", untold[0])


def new_rolls(narrator: Narrator, revision: Revision) -> Iterator[Change]:
    """Tell how the dice fell where corrections had to roll any that nobody had rolled before."""
    fresh: list[tuple[int, events.Event]] = []
    own = set(revision.own)
    for entry in counted("Retelling", [*revision.own, *(it for it in revision.in_order() if it not in own)]):
        old = Counter(_what_fell(kept.roll) for step in revision.were.get(entry, ()) for kept in rolls_of(step))
        for event in _rolling(revision.are.get(entry, ())):
            rolls = Counter(_what_fell(it) for it in event.rolls() if entry in revision.own or it.source != "table")
            fresh += [(entry, event)] if rolls - old else []
            old -= rolls
    for entry, rolled in fresh[:_MOST_ROLLS]:
        if line := narrator.line(rolled, entry, ""):
            yield Change(
                "rolled", line.full if entry in revision.own else f"A new roll in entry {entry}: {line.full}", entry
            )
    if more := fresh[_MOST_ROLLS:]:
        entries = [str(entry) for entry in dict.fromkeys(entry for entry, _ in more)]
        which = f"Entries {names.listing(entries)} have" if entries[1:] else f"Entry {entries[0]} has"
        yield Change("rolled", f"{which} {words.count(len(more), 'more new roll')}.", more[0][0])


def _what_fell(roll: Roll) -> tuple[str, int]:
    return roll.rule, roll.value


def unused_throw(game: Game, receipt: Receipt) -> Iterator[Change]:
    """Tell of a throw that an amend brought in vain, since the entry has that roll in an option."""
    if not (pair := _old_and_new(game, receipt)) or getattr(pair[0], "throw", ()) == getattr(pair[1], "throw", ()):
        return
    typed = [it for it in fields_of(type(pair[1])) if it.is_roll and getattr(pair[1], it.name) != it.default]
    rolled = ([it.rolls() for it in _rolling(steps)] for steps in (receipt.removed, receipt.added))
    if typed and next(rolled) == next(rolled):
        options = names.listing([spell_option(it, getattr(pair[1], it.name)) for it in typed])
        yield Change("throw", f"The throw is not used, since the entry has {options}: amend that instead.")


def _rolling(steps: Iterable[Step]) -> Iterator[events.CharacterEvent]:
    return (it for step in steps for it in step.events if isinstance(it, events.CharacterEvent) and it.rolls())


def left_out(game: Game, receipt: Receipt, given: Command | None) -> Iterator[Change]:
    """Warn of the options that an amend dropped, but for those that it was `given` to drop, as by `--no-critical`."""
    typed = given.new.fields if isinstance(given, Amend) and isinstance(given.new, PartialCommand) else {}
    meant = {key.replace("-", "_").removeprefix("no_") for key in typed}
    if options := [spell_option(field, value) for field, value in _dropped(game, receipt) if field.key not in meant]:
        yield Change("dropped", f"The new command leaves out {names.listing(options)}.")


def other_targets(reader: Reader, receipts: Sequence[Receipt]) -> Iterator[Change]:
    """If an amend changed one target of a command that had several, say that the others stay."""
    amend = receipts[0].command
    fellows = reader.fellows_of(amend.entry) if isinstance(amend, Amend) else {}
    changed = {it.command.entry for it in receipts if isinstance(it.command, Amend)}
    if others := [name for name, entry in fellows.items() if entry not in changed]:
        yield Change("targets", f"The same command is unchanged for {names.listing(others)}.")


def care_of_a_moved_blow(reader: Reader, receipts: Sequence[Receipt], *, with_care: bool) -> Iterator[Change]:
    """If the first of these corrections moved a blow, say which care went with it, and which stayed."""
    amended = receipts[0]
    if not (move := move_in(reader.game, amended)):
        return
    story = reader.replaced_by(amended.entry or 0)
    given = care_given(move, reader.state_before(move.entry), story, amended.added)
    if not with_care:
        if left := [str(care.step.entry) for care in given if care.moved]:
            which = f"{'entries' if left[1:] else 'entry'} {names.listing(left)}"
            yield Change("care", f"The blow has moved, but the care that it got in {which} has not.")
        return
    followed = {it.command.entry for it in receipts[1:] if isinstance(it.command, Amend | Insert)}
    for step, moved, shared, _ in given:
        if moved and step.entry in followed:
            how = "stays for the other wounds, and a copy goes with the blow" if shared else "goes with the blow"
            yield Change("moved", f"Entry {step.entry} {how}: {spell(moved)}", step.entry)
        else:
            why = (
                "the rules do not allow it where the blow now is"
                if moved
                else "it did as much or more for another wound"
            )
            yield Change("stayed", f"Entry {step.entry} stays, since {why}: {spell(step.command)}", step.entry)


def _notes(steps: Iterable[Step], audience: Narrator | None = None) -> set[str]:
    """Return the texts of the notes among these steps, or of those that an audience is told."""
    notes = (event for step in steps for event in step.events if isinstance(event, events.Noted))
    return {note.text for note in notes if audience is None or audience.line(note, 0, "")}


def _put(by_entry: dict[int, list[Step]], step: Step) -> None:
    parts = by_entry.get(step.entry)
    by_entry[step.entry] = sorted([*parts, step], key=lambda part: part.offset) if parts else [step]


def _take(by_entry: dict[int, list[Step]], step: Step) -> bool:
    """Remove the step that has this one's place in its entry, and return whether there was one."""
    parts = by_entry.pop(step.entry, [])
    if others := [part for part in parts if part.offset != step.offset]:
        by_entry[step.entry] = others
    return len(others) < len(parts)


def _told(narrator: Narrator, steps: list[Step]) -> Counter[str]:
    lines = (narrator.line(event, step.entry, "") for step in steps for event in step.events)
    kept = (line for line in lines if line and line.in_story and line.event not in ("time-passed", "clock-stopped"))
    ignored = (
        it for step in steps for event in step.events if isinstance(event, events.TimePassed) for it in event.ignored
    )
    return Counter(
        [*(f"{line.time}  {line.full}" for line in kept), *(f"{it} no longer has any effect." for it in ignored)]
    )


def _dropped(game: Game, receipt: Receipt) -> list[tuple[Field, object]]:
    """Return each option, with its value, that an amend left out of a command that is still of the same kind."""
    if not (pair := _old_and_new(game, receipt)):
        return []
    old, new = pair
    options = (it for it in fields_of(type(old)) if type(old) is type(new) and not it.positional)
    return [(it, was) for it in options if (was := getattr(old, it.name)) != it.default == getattr(new, it.name)]


def _old_and_new(game: Game, receipt: Receipt) -> tuple[Command, Command] | None:
    """Return the command that an amend replaced, and its own."""
    entry = receipt.command.entry if isinstance(receipt.command, Amend) else None
    before = next((step for step in receipt.removed if step.entry == entry), None)
    after = next((step for step in receipt.added if step.entry == entry), None)
    try:
        return (as_played(game, before.command), as_played(game, after.command)) if before and after else None
    except Refused:  # the game no longer has the old one
        return None
