"""Decisive blows: those without which the patient would be alive, whether or not the death is blamed on them."""

from contextlib import suppress

from ledger import Character, MissingPlugin, Passage, Reader
from ledger.engine.game import Game
from ledger.model import events
from ledger.model.commands.corrections import Retract
from ledger.model.gametime import Seconds
from projections.lookahead.trials import OutOfBudget, Trials

_STEPS_BACK = 300  # before the first entry that is blamed
_MOST_TRIED = 30


def is_blow(game: Game, event: events.Event) -> bool:
    afflicts = isinstance(event, events.ConditionBegan) and event.condition.course is not None
    return afflicts or game.gist(event).harms


def decisive_blows(
    reader: Reader, patient: Character, died: events.Died, first_blamed: int, fatal: Passage
) -> list[int]:
    """Return the entries of the decisive blows that the death is not already blamed on, in story order.

    `first_blamed` is a position in the story, not an entry number.
    """
    dealt_at = _blows(reader, patient, first_blamed, fatal)
    suspects = [entry for entry in dealt_at if entry not in died.blame][-_MOST_TRIED:]
    if not suspects:
        return []
    trials, found = Trials(reader, patient, died, suspects[0], fatal.step.entry), []
    with suppress(OutOfBudget, MissingPlugin):
        for entry in reversed(suspects):
            outcome = trials.run([Retract(entry)], dealt_at[entry])
            if outcome and (outcome.death is None or outcome.death.at > trials.present):
                found.append(entry)
    return found[::-1]


def _blows(reader: Reader, patient: Character, first_blamed: int, fatal: Passage) -> dict[int, Seconds]:
    """Return the entries that hurt the patient since they were last undamaged, each with its game time."""
    entries: dict[int, Seconds] = {}
    game, damage = reader.game, dict[str, int]()
    for passage in reader.story(naming=patient.names[0], positions=(first_blamed - _STEPS_BACK, fatal.position)):
        for event in passage.step.events:
            if not (isinstance(event, events.CharacterEvent) and event.who in patient.names):
                continue
            if is_blow(game, event) and event.origin == passage.step.entry:
                entries[event.origin] = event.at
            if (reading := game.gist(event).reading) and reading.after is not None:
                damage[reading.about] = reading.after
        if passage.position < first_blamed and damage and not any(damage.values()):
            entries.clear()
    return entries
