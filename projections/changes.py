"""The differences that an undo, a redo or a correction makes to the story."""

from bisect import insort
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from msgspec import Struct

from ledger import Character, Death, Reader, Receipt, Step, World, forecast, spell
from ledger.engine.game import Game
from ledger.engine.telling import Voice
from ledger.model import events, names, words
from ledger.model.character import Mask
from ledger.model.commands.corrections import Amend, Insert, Retract
from ledger.model.commands.fields import patient_of
from ledger.model.commands.spelling import quoted, spell_option
from ledger.model.description import Gauge, named
from ledger.model.names import plain
from ledger.timeline.care import care_given, move_in
from ledger.timeline.parts import dropped
from projections.narration import Narrator
from projections.status import numbers

_MOST_ROLLS = 5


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
        "rolled",
        "masked",
        "moved",
        "stayed",
    ]
    text: str
    entry: int | None = None
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()


class Revision(NamedTuple):
    """The net effect of some corrections: each changed entry's steps as they `were` before all and `are` after all.

    `own` are the entries that the corrections named or inserted.
    """

    were: dict[int, list[Step]]
    are: dict[int, list[Step]]
    own: list[int]

    @classmethod
    def of(cls, receipts: Sequence[Receipt]) -> "Revision":
        first: dict[tuple[int, int], Step | None] = {}
        last: dict[tuple[int, int], Step | None] = {}
        for receipt in receipts:
            for step in receipt.removed:
                first.setdefault((step.entry, step.offset), step)
                last[step.entry, step.offset] = None
            for step in receipt.added:
                first.setdefault((step.entry, step.offset), None)
                last.pop((step.entry, step.offset), None)  # to keep the story's order
                last[step.entry, step.offset] = step
        own = [it.command.entry if isinstance(it.command, Amend | Retract) else it.entry or 0 for it in receipts]
        return cls(_by_entry(first.values()), _by_entry(last.values()), list(dict.fromkeys(own)))

    def patients(self) -> set[str]:
        """Return the names of those whom the corrected commands were for, before or after."""
        steps = (step for side in (self.were, self.are) for entry in self.own for step in side.get(entry, ()))
        return {name for step in steps if (name := patient_of(step.command))}


def taken_or_restored(reader: Reader, event: events.Undone | events.Redone) -> Iterator[Change]:
    for number in event.entries:
        entry = next(reader.entries(after=number - 1, limit=1))
        whose = "" if entry.author in (None, names.REFEREE) else f", by {entry.author},"
        verb = "taken back" if isinstance(event, events.Undone) else "back in the story"
        yield Change("entry", f"Entry {number}{whose} is {verb}: {spell(entry.command, reader.calendar())}", number)


def outcomes(before: World, after: World, corrected: Collection[str] = ()) -> Iterator[Change]:
    """Yield the differences between two worlds, which must both include their dead and their retired.

    `corrected` names the characters whose own entries were changed.
    """
    old, new = ({each.names[0]: each for each in side.cast()} for side in (before, after))
    voice, moment = after.voice, after.voice.moment
    if before.clock != after.clock:
        yield Change("differs", f"The clock is at {moment(after.clock)}, not {moment(before.clock)}.")
    yield from _newly_known(old, new)
    yield from newly_masked(before, after)
    retired = {each.names[0]: each for each in (*before.retired_unlike(after), *after.retired_unlike(before))}
    for key, either in (retired | old | new).items():
        was, now, name = old.get(key), new.get(key), either.name
        if was is None or now is None:
            if was or now:
                yield Change("differs", f"{name} is {'no longer ' if now is None else ''}in the story.")
            if now := after.counterpart(either):
                yield from _deaths_changed(before.counterpart(either), now, voice)
            continue
        if now.name != was.name:
            yield Change("differs", f"{was.name} is now called {name}.")
        if (now.deaths, now.death) != (was.deaths, was.death):
            yield from _deaths_changed(was, now, voice)
        elif now.death and any(each in corrected for each in (*was.names, *now.names)):
            yield Change("still-dies", f"{name} still dies {voice.dying(now.death.cause)}, at {moment(now.death.at)}.")
        elif was == now and before.clock == after.clock and before.rules == after.rules:
            continue
        elif forecast(before, was.name) and not forecast(after, name):
            yield Change("lives", f"{name} is out of danger.")
        if differences := list(_differences(_shown(before, was), _shown(after, now))):
            yield Change("differs", f"{name}: {'; '.join(differences)}.")


def _newly_known(old: dict[str, Character], new: dict[str, Character]) -> Iterator[Change]:
    """Yield a change for each secret that the referee has revealed to the players by a change to the past."""
    pairs = [(old[key], now) for key, now in new.items() if key in old]
    if seen := [now.name for was, now in pairs if was.sheet.hidden and not now.sheet.hidden]:
        yield Change("revealed", f"The players now know of {names.listing(seen)}.")
    if bared := [now.name for was, now in pairs if was.sheet.npc and not now.sheet.npc]:
        yield Change("revealed", f"The players now see the numbers of {names.listing(bared)}.")
    for was, now in pairs:
        if was.public_names and (bare := [it for it in now.public_names if it in set(was.names) - {*was.public_names}]):
            yield Change("revealed", f"The players now know of the name {names.listing(bare)}.")


def newly_masked(before: World, after: World) -> Iterator[Change]:
    """Tell which secrets are now kept by a mask alone, and how the referee can give them up."""
    for mask in after.masks:
        bearer = after.ever_named(mask.name)
        if mask in before.masks and bool(bearer) == bool(before.ever_named(mask.name)):
            continue
        name = bearer.name if bearer else mask.name
        if bearer and mask.alias:
            until = f"`edit {quoted(name)} --alias none`"
            yield Change("masked", f"The players still know {name} as {mask.alias}, until {until}.")
        elif bearer:
            yield Change("masked", f"{name} stays hidden from the players, until `reveal {quoted(name)}`.")
        elif mask.alias is None or Mask(name, None) not in after.masks:
            yield Change("masked", f"The name {name} stays masked for the players, until `reveal {quoted(name)}`.")


def _deaths_changed(was: Character | None, now: Character, voice: Voice) -> Iterator[Change]:
    """Tell of each death that is new, gone or moved, even if a miracle has undone it."""

    def how(death: Death) -> str:
        return f"{voice.dying(death.cause)}, at {voice.moment(death.at)}"

    had, has, last = Counter(was.deaths if was else ()), Counter(now.deaths), was.death if was else None
    lost, gained = list((had - has).elements()), list((has - had).elements())
    if not (lost or gained) and last != now.death:  # only a miracle has come or gone
        lost, gained = [last] if last else [], [now.death] if now.death else []
    for old, new in zip_longest(lost, gained):
        if new:
            instead = f", not at {voice.moment(old.at)}" if old and old.at != new.at else ""
            undone = "" if new == now.death else ", and a later miracle undoes that"
            yield Change("dies", f"{now.name} now dies {how(new)}{instead}{undone}.")
        elif old == last:
            yield Change("lives", f"{now.name} no longer dies{' again' if now.death else ''}.")
        else:
            yield Change("lives", f"{now.name} no longer dies {how(old)}.")


def pools_moved(before: World, after: World, edited: Iterable[str]) -> Iterator[Change]:
    """Tell how new sheets moved these characters' pools, which no event of its own does."""
    for name in edited:
        if (was := before.playing.get(name)) and (now := after.playing.get(name)):
            old, new = _gauges(before, was), _gauges(after, now)
            if moved := [f"{key} {it} (was {old[key]})" for key, it in new.items() if old.get(key, it) != it]:
                yield Change("differs", f"{name}: {'; '.join(moved)}.")


def _gauges(world: World, character: Character) -> dict[str, str]:
    shown = numbers(world, character)
    local = {f"the {plain(name)}": at.gauge for name, at in shown.locations.items() if at.gauge}
    return {each.name: _amount(each) for each in shown.gauges} | {
        where: f"{gauge.value:g} {gauge.name}" for where, gauge in local.items()
    }


def _amount(gauge: Gauge) -> str:
    return words.percent(gauge.value) if gauge.unit == "%" else f"{gauge.value:g}"


def _shown(world: World, character: Character) -> dict[str, str]:
    """Return a character's state as short phrases, keyed by gauge, by location or by "conditions"."""
    shown = numbers(world, character)
    told = {each.name: _amount(each) for each in shown.gauges}
    told["conditions"] = ", ".join(named(shown.marks)) or "none"
    for name, at in shown.locations.items():
        amount = f"{at.gauge.value:g} {at.gauge.name}" if at.gauge else at.state
        told[f"the {plain(name)}"] = " + ".join([amount, *named(at.marks)])
    return told


def _differences(was: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for what in now | was:
        if (old := was.get(what, "none")) != (new := now.get(what, "none")):
            yield f"{what} {new} (was {old})"


def revised_entries(narrator: Narrator, players: Narrator, revision: Revision) -> Iterator[Change]:
    for entry in revision.are | revision.were:
        was, now = revision.were.get(entry, []), revision.are.get(entry, [])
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


def new_rolls(narrator: Narrator, revision: Revision) -> Iterator[Change]:
    """Tell how the dice fell for the commands that corrections put in the past, since nobody has seen that yet."""
    for entry in revision.own:
        old = [roll for event in _rolling(revision.were.get(entry, ())) for roll in event.rolls()]
        fresh = (it for it in _rolling(revision.are.get(entry, ())) if any(roll not in old for roll in it.rolls()))
        told = [line.full for event in fresh if (line := narrator.line(event, entry, ""))]
        yield from (Change("rolled", text, entry) for text in told[:_MOST_ROLLS])
        if more := len(told[_MOST_ROLLS:]):
            yield Change("rolled", f"Entry {entry} has {words.count(more, 'more new roll')}.", entry)


def _rolling(steps: Iterable[Step]) -> Iterator[events.CharacterEvent]:
    return (it for step in steps for it in step.events if isinstance(it, events.CharacterEvent) and it.rolls())


def left_out(game: Game, receipt: Receipt) -> Iterator[Change]:
    if options := [spell_option(field, value) for field, value in dropped(game, receipt)]:
        yield Change("dropped", f"The new command leaves out {names.listing(options)}.")


def care_of_a_moved_blow(reader: Reader, receipts: Sequence[Receipt], *, with_care: bool) -> Iterator[Change]:
    """If the first of these corrections moved a blow, say which care went with it, and which stayed."""
    amended = receipts[0]
    if not (move := move_in(reader.game, amended)):
        return
    story = reader.replaced_by(amended.entry or 0)
    given = list(care_given(move, reader.state_before(move.entry), story, amended.added))
    if not with_care:
        if left := [str(care.step.entry) for care in given if care.moved]:
            which = f"{'entries' if left[1:] else 'entry'} {names.listing(left)}"
            yield Change("care", f"The blow has moved, but the care that it got in {which} has not.")
        return
    followed = {it.command.entry for it in receipts[1:] if isinstance(it.command, Amend | Insert)}
    for step, moved, shared in given:
        if moved and step.entry in followed:
            how = "stays for the other wounds, and a copy goes with the blow" if shared else "goes with the blow"
            yield Change("moved", f"Entry {step.entry} {how}: {spell(moved)}", step.entry)
        else:
            why = f"it does not fit {move.now[0]}" if moved else "it was not for that wound"
            yield Change("stayed", f"Entry {step.entry} stays, since {why}: {spell(step.command)}", step.entry)


def _notes(steps: Iterable[Step], audience: Narrator | None = None) -> set[str]:
    """Return the texts of the notes among these steps, or of those that an audience is told."""
    notes = (event for step in steps for event in step.events if isinstance(event, events.Noted))
    return {note.text for note in notes if audience is None or audience.line(note, 0, "")}


def _by_entry(steps: Iterable[Step | None]) -> dict[int, list[Step]]:
    grouped: dict[int, list[Step]] = {}
    for step in filter(None, steps):
        insort(grouped.setdefault(step.entry, []), step, key=lambda part: part.offset)
    return grouped


def _told(narrator: Narrator, steps: list[Step]) -> Counter[str]:
    lines = (narrator.line(event, step.entry, "") for step in steps for event in step.events)
    kept = (line for line in lines if line and line.in_story and line.event not in ("time-passed", "clock-stopped"))
    ignored = (
        it for step in steps for event in step.events if isinstance(event, events.TimePassed) for it in event.ignored
    )
    return Counter(
        [*(f"{line.time}  {line.full}" for line in kept), *(f"{it} no longer has any effect." for it in ignored)]
    )
