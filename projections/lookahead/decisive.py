"""Decisive blows: those without which the patient would be alive, even if the death is blamed on another."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger import Character, MissingPlugin, Passage, Reader, World
from ledger.engine.budget import OutOfBudget, at_most
from ledger.model import events
from ledger.model.commands.corrections import Retract
from ledger.model.gametime import Seconds
from projections.blame import is_blow
from projections.lookahead.trials import Trial, Trials

_STEPS_BACK = 300  # how far before the first blamed entry to look at first for a time when the patient was well
_AT_ONCE = 30  # suspects whose trials share a starting point
_SHARE, _SHARE_OF_LONG_SHOTS = 0.3, 0.02  # of the budget


class Decisive(NamedTuple):
    """The decisive blows' entries, in story order. `stopped_at` is the entry at which the search was cut short."""

    entries: list[int]
    stopped_at: int | None = None


class _Suspect(NamedTuple):
    position: int
    entry: int
    at: Seconds
    victim: str


def decisive_blows(
    reader: Reader, patient: Character, died: events.Died, first_blamed: int, fatal: Passage, *, own_only: bool
) -> Decisive:
    """Try the story without each blow since the patient was last unhurt, the newest first, while the budget lasts.

    Then try the long shots: blows that had healed, and those on others, such as on the medic who would have helped.
    `own_only` leaves out the blows on others. `first_blamed` is the position of the first step blamed for the death.
    """
    start, world = _when_well(reader, patient, first_blamed)
    well_at = _last_well(reader, patient, world, start, first_blamed)
    likely: list[_Suspect] = []
    long_shots: list[_Suspect] = []
    for each in _blows(reader, start, fatal):
        if each.victim in patient.names and each.position > well_at:
            likely.append(each)
        elif each.victim in patient.names or not own_only:
            long_shots.append(each)
    with at_most(_SHARE):
        found, stopped_at = _try_without(reader, patient, died, fatal, likely)
    with at_most(_SHARE_OF_LONG_SHOTS):
        found += _try_without(reader, patient, died, fatal, long_shots)[0]
    return Decisive([each.entry for each in sorted(found)], stopped_at)


def _try_without(
    reader: Reader, patient: Character, died: events.Died, fatal: Passage, suspects: list[_Suspect]
) -> tuple[list[_Suspect], int | None]:
    """Retract each suspect in turn. Return the decisive ones, and the entry at which the budget ran out, if any."""
    found = []
    for end in range(len(suspects), 0, -_AT_ONCE):
        batch = suspects[max(0, end - _AT_ONCE) : end]
        trials = Trials(reader, patient, died, batch[0].entry, fatal.step.entry)
        for each in reversed(batch):
            try:
                if each.victim in patient.names or trials.involves(each.victim):
                    trial = Trial([Retract(each.entry)], each.at)
                    is_alive = (outcome := trials.run(trial)) and not outcome.dead
                    # A foe who lives on takes the `next` that was another's, which puts the death off and is no cause.
                    if is_alive and (each.victim in patient.names or not trials.shifts_turns(trial)):
                        found.append(each)
            except (OutOfBudget, MissingPlugin):
                return found, each.entry
    return found, None


def _blows(reader: Reader, start: int, fatal: Passage) -> Iterator[_Suspect]:
    game = reader.game
    for passage in reader.story(positions=(start, fatal.position)):
        entry = passage.step.entry
        own = (it for it in passage.step.events if isinstance(it, events.CharacterEvent) and it.origin == entry)
        if blow := next((it for it in own if is_blow(game, it)), None):
            yield _Suspect(passage.position, entry, blow.at, blow.who)


def _when_well(reader: Reader, patient: Character, first_blamed: int) -> tuple[int, World]:
    """Return a position before which the patient was well, and the world then. Each try looks four times as far."""
    start = first_blamed - _STEPS_BACK
    while True:
        world = reader.state(position=max(1, start - 1))
        if start <= 1 or not (then := world.counterpart(patient)) or not _is_unwell(then):
            return max(2, start), world
        start = first_blamed - 4 * (first_blamed - start)


def _last_well(reader: Reader, patient: Character, world: World, start: int, first_blamed: int) -> int:
    """Return the last position before `first_blamed` at which the patient was unhurt."""
    well_at = start - 1
    for passage in reader.story(naming=patient.names[0], positions=(start, first_blamed - 1)):
        own = [it for it in passage.step.events if isinstance(it, events.CharacterEvent) and it.who in patient.names]
        if any(isinstance(it, events.Returned) for it in own):  # our world lacks retired characters
            world = reader.state(position=passage.position)
            continue
        world.fold(own)
        if not _is_unwell(world.counterpart(patient) or patient):
            well_at = passage.position
    return well_at


def _is_unwell(character: Character) -> bool:
    return character.hurt or any(held.course for held in character.conditions)
