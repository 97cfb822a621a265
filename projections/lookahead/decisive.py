"""Decisive blows: those without which the patient would be alive, whether or not the death is blamed on them."""

from typing import NamedTuple

from ledger import Character, MissingPlugin, Passage, Reader
from ledger.engine.game import Game
from ledger.model import events
from ledger.model.commands.corrections import Retract
from ledger.model.gametime import Seconds
from projections.lookahead.trials import OutOfBudget, Trials

_STEPS_BACK = 300  # before the first entry that is blamed; each further look goes four times as far
_AT_ONCE = 30  # suspects whose trials share a starting point


def is_blow(game: Game, event: events.Event) -> bool:
    afflicts = isinstance(event, events.ConditionBegan) and event.condition.course is not None
    return afflicts or game.gist(event).harms


class Decisive(NamedTuple):
    """The decisive blows' entries, in story order. If the search was cut short, it `stopped_at` that entry."""

    entries: list[int]
    stopped_at: int | None = None


def decisive_blows(
    reader: Reader, patient: Character, died: events.Died, first_blamed: int, fatal: Passage
) -> Decisive:
    """Try the story without each blow since the patient was last unhurt, the newest first, while the budget lasts.

    Blows that the death is already blamed on are left out. `first_blamed` is a position in the story.
    """
    dealt_at = _blows(reader, patient, first_blamed, fatal)
    suspects = [entry for entry in reversed(dealt_at) if entry not in died.blame]
    found: list[int] = []
    trials = None
    for number, entry in enumerate(suspects):
        try:
            if trials is None or number % _AT_ONCE == 0:
                oldest = suspects[number : number + _AT_ONCE][-1]
                trials = Trials(reader, patient, died, oldest, fatal.step.entry, after=trials)
            outcome = trials.run([Retract(entry)], dealt_at[entry])
        except (OutOfBudget, MissingPlugin):
            return Decisive(found, entry)
        if outcome and (outcome.death is None or outcome.death.at > trials.present):
            found.insert(0, entry)
    return Decisive(found)


def _blows(reader: Reader, patient: Character, first_blamed: int, fatal: Passage) -> dict[int, Seconds]:
    """Return the entries that hurt the patient since they were last unhurt, each with its game time."""
    start, game = first_blamed - _STEPS_BACK, reader.game
    while True:  # go back, further each time, to a point where they were well
        world = reader.state(position=max(1, start - 1))
        if start <= 1 or not (then := world.counterpart(patient)) or not _ails(then):
            break
        start = first_blamed - 4 * (first_blamed - start)
    entries: dict[int, Seconds] = {}
    for passage in reader.story(naming=patient.names[0], positions=(max(2, start), fatal.position)):
        own = [it for it in passage.step.events if isinstance(it, events.CharacterEvent) and it.who in patient.names]
        if any(isinstance(it, events.Returned) for it in own):  # a copy of the world has no retired
            world = reader.state(position=passage.position)
            continue
        world.fold(own)
        entries |= {it.origin: it.at for it in own if is_blow(game, it) and it.origin == passage.step.entry}
        if passage.position < first_blamed and entries and not _ails(world.counterpart(patient) or patient):
            entries.clear()
    return entries


def _ails(character: Character) -> bool:
    return character.hurt or any(held.course for held in character.conditions)
