"""The odds of a death, estimated by replaying the commands that led to it with different dice."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from ledger import Character, Passage, Reader, WhatIf
from ledger.engine.budget import at_most
from ledger.model import events
from ledger.model.progress import Task
from projections.lookahead.sliced import Slice

REPLAYS = 1_000
_SHARE = 0.15  # of the budget
_FILE_GAME_COST = 3  # an event of a game from a file takes about this many times as long
_WORTH_NAMING = 0.01  # a roll is named only if it explains more than this share of the outcome's variance


class Luck(Struct, frozen=True):
    """How many replays ended in the death. `entry` and `roll` name the roll that mattered most.

    The death is `certain` if no die had a part in it.
    """

    replays: int
    deaths: int
    certain: bool
    entry: int | None
    roll: str | None
    text: str


class _Throw(NamedTuple):
    """A key that identifies one roll across replays: the `nth` roll of that name in its entry."""

    entry: int
    name: str
    nth: int


class _Replay(NamedTuple):
    dies: bool
    throws: dict[_Throw, int]
    work: int


def luck(
    reader: Reader,
    patient: Character,
    first_entry: int,
    fatal: Passage,
    progress: Callable[[int], object] | None,
    *,
    had_dice: bool,
) -> Luck:
    """Replay the story with new dice, and report how often the patient dies and which roll mattered most.

    Each replay ends with the entry in which the patient died, since later entries assume that death.
    """
    story = Slice(reader, reader.what_if(first_entry), patient.names)
    replays: list[_Replay] = []
    with at_most(_SHARE) as share, Task("Replaying with other dice", REPLAYS) as task:
        while not replays or (len(replays) < REPLAYS and replays[0].throws and share.left):
            replays.append(story.ask(partial(_replay, patient, fatal, len(replays))))
            share.spend(replays[-1].work * (_FILE_GAME_COST if reader.game.definition else 1))
            task.advance()
            if progress:
                progress(1)
    deaths = sum(each.dies for each in replays)
    if deaths == len(replays) and not had_dice:
        return Luck(deaths, deaths, True, None, None, f"No die had a part in it: {patient.name}'s death was certain.")
    told = f"With the dice thrown afresh, {patient.name} dies in {deaths:,} of {len(replays):,} replays"
    told += f" ({deaths / len(replays):.0%})."
    if (throw := _most_telling(replays)) is None:
        return Luck(len(replays), deaths, False, None, None, f"{told} No one roll made a difference.")
    roll = throw.name
    told += f" What mattered most was {roll[0].lower()}{roll[1:]} in entry {throw.entry}."
    return Luck(len(replays), deaths, False, throw.entry, roll, told)


def _replay(patient: Character, fatal: Passage, number: int, story: WhatIf) -> _Replay:
    throws: dict[_Throw, int] = {}
    counts: Counter[tuple[int, str]] = Counter()
    dies, work = False, 0
    for step in story.afresh(number):
        work += 1 + len(step.events)
        for event in step.events:
            if isinstance(event, events.CharacterEvent):
                dies = dies or (isinstance(event, events.Died) and event.who in patient.names)
                for roll in event.rolls():
                    key = step.entry, story.world.voice.roll_name(event, roll)
                    counts[key] += 1
                    throws[_Throw(*key, counts[key])] = roll.value
        if dies or (step.entry == fatal.step.entry and not step.cut):
            break
    return _Replay(dies, throws, work)


def _most_telling(replays: list[_Replay]) -> _Throw | None:
    """Return the roll whose value best predicts the death, or None if no roll predicts it well enough."""
    outcomes: dict[_Throw, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for replay in replays:
        for throw, value in replay.throws.items():
            outcomes[throw][value].append(replay.dies)
    explained = {throw: _explained(list(by_value.values())) for throw, by_value in outcomes.items()}
    best = max(explained, key=explained.__getitem__, default=None)
    threshold = _WORTH_NAMING * _sum_of_squares([each.dies for each in replays])  # 0 if all the replays ended alike
    return best if best and threshold > 0 and explained[best] > threshold else None


def _explained(groups: list[list[bool]]) -> float:
    """Return the sum of squares explained by grouping on a roll's value, less what chance alone would explain."""
    pooled = [each for group in groups for each in group]
    total = _sum_of_squares(pooled)
    return total - sum(map(_sum_of_squares, groups)) - total * (len(groups) - 1) / len(pooled)


def _sum_of_squares(outcomes: list[bool]) -> float:
    """Return the sum of squared differences from the mean."""
    deaths = sum(outcomes)
    return deaths - deaths**2 / len(outcomes)
