"""The chain of events that led to a death, traced through the causes that the events record."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ledger import Character, Passage, Reader
from ledger.engine.game import Game
from ledger.errors import BadFile
from ledger.model import events
from projections.autopsy.turns import PointInFight
from projections.blame import is_blow


class Link(NamedTuple):
    passage: Passage
    event: events.Event
    turn: PointInFight | None = None  # where it happened in a fight


def find_death(reader: Reader, character: Character, number: int) -> tuple[Passage, events.Died]:
    """Return the passage and the event of a character's death. `number` counts their deaths from 0."""
    at = character.deaths[number].at
    to_skip = sum(death.at == at for death in character.deaths[:number])
    for passage in reader.story(naming=character.names[0], since=at):
        for event in passage.step.events:
            if isinstance(event, events.Died) and event.who in character.names and event.at == at:
                if not to_skip:
                    return passage, event
                to_skip -= 1
    raise BadFile(f"{reader.path} has no record of {character.name}'s death: see `wounds verify`")


def last_stretch(reader: Reader, patient: Character, first: int, last: Passage, died: events.Died) -> Iterator[Link]:
    """Yield the patient's events, and any house rule changes, from entry `first` up to and including the death."""
    turn = PointInFight.at(reader.state_before(first))
    for passage in reader.story(from_entry=first):
        for event in passage.step.events:
            turn = PointInFight.after(turn, event)
            is_about_them = isinstance(event, events.CharacterEvent) and event.who in patient.names
            if isinstance(event, events.HouseRulesChanged) or is_about_them:
                yield Link(passage, event, turn)
                if passage.position == last.position and event == died:
                    return


def chain(game: Game, stretch: list[Link], died: events.Died, blows: Collection[int]) -> list[Link]:
    """Return the events in `stretch` that led to the death, any treatment of them, and the `blows` of these entries."""
    cause, blamed = game.rulebook.cause(died.cause), set(died.blame)
    blamed.update(getattr(event, "origin", 0) for _, event, _ in stretch if game.gist(event).alters)
    for _, event, _ in stretch:
        if getattr(event, "origin", None) in blamed:
            blamed.update(cause.shares_blame(event))
    if cause.local:
        places = {died.location}
    else:
        places = {
            event.place for _, event, _ in stretch if game.gist(event).harms and getattr(event, "origin", 0) in blamed
        }
        places.add(died.location)

    actions = {getattr(event, "origin", 0) for _, event, _ in stretch if game.gist(event).acts}

    def bears_on_it(event: events.Event) -> bool:
        if not isinstance(event, events.CharacterEvent) or isinstance(
            event, events.SheetEdited | events.Renamed | events.Died
        ):
            return True
        gist, rule = game.gist(event), game.rulebook.rule_of(event.rule)
        if gist.alters and event.origin in blamed:
            return True
        if event.place not in (None, *places) or game.words.tone(event) == "count":
            return False
        if gist.harms or gist.attack or isinstance(event, events.DurationRolled):
            return event.origin in blamed
        if gist.concerns and died.cause not in gist.concerns[1:]:
            return died.cause == gist.concerns[0]
        if rule.referees or (cause.cumulative and event.rule == died.rule):
            return True
        return (event.rule == died.rule or died.cause in rule.leads_to) and event.origin in (0, *blamed, *actions)

    return [
        link
        for link in stretch
        if bears_on_it(link.event) or (link.passage.step.entry in blows and is_blow(game, link.event))
    ]
