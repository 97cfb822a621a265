"""The handlers of the commands that change the past: undo, redo, amend, insert and retract."""

from itertools import groupby

from msgspec import structs

from ledger.engine.creatures import with_creature
from ledger.engine.dice import Cup
from ledger.engine.entries import Rewrite, Stamp, Step
from ledger.engine.resolve import numbered_on, with_names
from ledger.engine.world import World
from ledger.errors import Invalid, Option, Refused
from ledger.model import events, limits
from ledger.model.commands.corrections import Amend, Correction, Insert, Redo, Retract, Undo
from ledger.model.commands.spans import NOW, Span
from ledger.model.gametime import Seconds, format_moment
from ledger.model.progress import counted
from ledger.storage.chain import Progress
from ledger.storage.store import Store
from ledger.timeline.looking_back import positions_of, world_before
from ledger.timeline.revise import moment_of, not_yet, revise


def steps_of(store: Store, entry: int) -> list[Step]:
    """Return an entry's steps as they now stand, or none if it is not in the story."""
    return [passage.step for passage in store.timeline.passages_of(entry)]


def entries_to_undo(store: Store, world: World, command: Undo) -> tuple[int, ...]:
    if bool(command.count) + command.last_session + command.last_fight > 1:
        raise Invalid("give just one of a COUNT, ", Option("last_session"), " and ", Option("last_fight"))
    if command.last_session:
        found = _last_session(store, world.session)
    elif command.last_fight:
        found = _last_fight(store)
    else:
        wanted = command.count or 1
        actions = newest_actions(store, wanted)
        if len(actions) < wanted:
            raise Refused(f"only {len(actions)} can be undone, not {wanted}" if actions else "there is nothing to undo")
        found = [entry for action in actions for entry in action]
    _limit_entries(len(found))
    return tuple(found)


def _last_session(store: Store, newest: int) -> list[int]:
    """Return what was written since the newest session's start or, if that is nothing, since the start before it."""
    if not newest:
        raise Refused("no session has been started: see `session start`")
    for session in (newest, max(1, newest - 1)):
        positions = range(store.timeline.first("session", session), store.timeline.end() + 1)
        start, *played = (store.timeline.name(position)[0] for position in positions)
        before = min([start, *(entry - 1 for entry in played)])  # an inserted start is newer than what follows it
        if found := store.timeline.undoable(after=before, most=limits.CORRECTION_ENTRIES + 1):
            return found
    raise Refused("nothing has happened since the first `session start`")


def _last_fight(store: Store) -> list[int]:
    """Return the newest fight's oldest entry, which is not its first if that was inserted, and all written since."""
    timeline = store.timeline
    if not (newest := timeline.fights()):
        raise Refused("no fight has been started: see `fight`")
    first, last = timeline.fight(newest)
    oldest = min(timeline.name(position)[0] for position in range(first, last + 1))
    return timeline.undoable(after=oldest - 1, most=limits.CORRECTION_ENTRIES + 1)


def entries_to_redo(store: Store, command: Redo) -> tuple[int, ...]:
    if not (undone := store.timeline.redoable()):
        raise Refused("there is nothing to redo: only an undo can be reversed, and only until the next write")
    if command.count is None:
        return tuple(last_undone(store))
    actions = _by_action(store, [entry for entry, _ in undone])
    if command.count > len(actions):
        raise Refused(f"only {len(actions)} can be redone, not {command.count}")
    return tuple(entry for action in actions[: command.count] for entry in action)


def last_undone(store: Store) -> list[int]:
    undone = store.timeline.redoable()
    return [entry for entry, undo in undone if undo == undone[0][1]]


def newest_actions(store: Store, count: int) -> list[list[int]]:
    """Return the entries of the newest `count` actions that can be undone, or of all if there are fewer.

    It looks for one more action than it needs, to be sure that the last is complete.
    """
    most = count + 1
    while True:
        found = store.timeline.undoable(after=1, most=min(most, limits.CORRECTION_ENTRIES + 1))
        if len(actions := _by_action(store, found)) > count:
            return actions[:count]
        _limit_entries(len(found))
        if len(found) < most:
            return actions
        most *= 4


def _by_action(store: Store, entries: list[int]) -> list[list[int]]:
    return [list(action) for _, action in groupby(entries, key=lambda entry: store.log.action_of(entry) or entry)]


def _limit_entries(entries: int) -> None:
    if entries > limits.CORRECTION_ENTRIES:
        raise Invalid(f"one change can reach {limits.CORRECTION_ENTRIES:,} entries back at the most: see `fork --at`")


def _limit_events(events: int) -> None:
    if events > limits.CORRECTION_EVENTS:
        raise Invalid(f"one correction can work out {limits.CORRECTION_EVENTS:,} events again at the most")


def correct(
    store: Store, correction: Correction, stamp: Stamp, progress: Progress | None, dice: Cup | None
) -> tuple[Correction, events.Event, Rewrite]:
    """Replay the story with a correction, and return the command, the event and the rewrite for its entry."""
    world, newest, _ = store.present()
    timeline, end, number = store.timeline, store.timeline.end(), newest + 1
    if not isinstance(correction, Retract):
        correction = _resolved(store, world, correction)
    start, event = _target(store, world, correction)
    _limit_entries(end - start)
    _limit_events(timeline.count_events(start))
    old = counted("Deciding again", (passage.step for passage in timeline.passages(start, end)), end - start + 1)
    steps: list[Step | tuple[int, Seconds]] = []
    made = 0
    for step in revise(store.world_at(start - 1), old, correction, number, stamp, dice):
        steps.append(step if step.revised_by == number else (step.entry, step.offset))
        _limit_events(made := made + len(step.events))
        if progress:
            progress(1)

    if not isinstance(correction, Retract):  # store the new command as deciding it has resolved it
        added = (step for step in steps if isinstance(step, Step))
        own = correction.entry if isinstance(correction, Amend) else number
        if whole := next((step for step in added if step.entry == own and not step.cut and not step.offset), None):
            correction = structs.replace(correction, new=whole.command)
    if isinstance(correction, Insert) and correction.entry is not None:  # the first step is the one that it follows
        return correction, event, Rewrite(timeline.name(start), tuple(steps[1:]))
    return correction, event, Rewrite(timeline.name(start - 1), tuple(steps))


def _resolved(store: Store, present: World, correction: Amend | Insert) -> Amend | Insert:
    """Return the correction with times in the `Day N` form, which no house rule shifts, and with original names."""
    new, calendar = correction.new, present.rules.calendar
    if isinstance(correction, Insert):
        # An inserted `add --count` must not take the numbers of later ones.
        new = numbered_on(present, with_creature(present.game, new))
        if correction.time:
            correction = structs.replace(correction, time=calendar.from_zero(correction.time))
    if isinstance(new, Span) and new.until not in (None, NOW):
        new = structs.replace(new, until=format_moment(calendar.next(new.until or "", _clock_at(store, correction))))
    if present.renamed:
        new = with_names(present.game, new, present.first_name_of)
    return structs.replace(correction, new=new)


def _clock_at(store: Store, correction: Amend | Insert) -> Seconds:
    if isinstance(correction, Amend):
        return world_before(store, correction.entry).clock
    moment = moment_of(correction)
    return store.world_at(positions_of(store, correction.entry or 0)[-1]).clock if moment is None else moment


def _target(store: Store, world: World, correction: Correction) -> tuple[int, events.Event]:
    """Return the first position that the correction must read, and the event that will record it."""
    if isinstance(correction, Insert):
        moment = moment_of(correction)
        event = events.Inserted(world.clock, "G4", correction.entry, moment)
        if moment is None:
            return positions_of(store, correction.entry or 0)[-1], event
        if moment > world.clock:
            raise not_yet(world, moment)
        return store.timeline.first("clock", moment + 1), event
    if correction.entry == 1:
        raise Refused("entry 1 begins the campaign, and stays: to change its rules, `insert 1 house-rules KEY=VALUE`")
    kind = events.Amended if isinstance(correction, Amend) else events.Retracted
    return positions_of(store, correction.entry)[0], kind(world.clock, "G4", correction.entry)
