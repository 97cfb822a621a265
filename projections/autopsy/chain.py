"""From a death back to its origin, along the causes that the events record."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger import Character, Passage, Reader, events
from ledger.errors import BadFile
from projections.narration.lines import place

# The rules through which a wound leads to each death. Any other cause goes through its own rule alone.
_PATHS = {
    "wound": {"L1", "L2", "L4", "L6", "L7", "L8"},
    "blood-loss": {"T3", "T4", "T5", "T7", "H4", "H6"},
    "tourniquet": {"T3", "T5", "T7"},
    "shock": {"T11", "L4", "L6", "L7", "L8"},
    "bacteremia": {"T7", "T9"},
}
_DAMAGE = (events.Hit, events.Damaged, events.BodyDamaged)


class Link(NamedTuple):
    passage: Passage
    event: events.Event


def find_death(reader: Reader, character: Character, number: int) -> tuple[Passage, events.Died]:
    """A character's death of that index, counting from 0."""
    at = character.deaths[number].at
    to_skip = sum(death.at == at for death in character.deaths[:number])
    for passage in reader.story(naming=character.name, since=at):
        for event in passage.step.events:
            if isinstance(event, events.Died) and (event.who, event.at) == (character.name, at):
                if not to_skip:
                    return passage, event
                to_skip -= 1
    raise BadFile(f"{reader.path} has no record of {character.name}'s death: see `wounds verify`")


def last_stretch(reader: Reader, first: int, last: Passage, died: events.Died) -> Iterator[Link]:
    """The character's events, and changes of the house rules, from an entry to the death."""
    for passage in reader.story(from_entry=first):
        for event in passage.step.events:
            if isinstance(event, events.HouseRulesChanged) or getattr(event, "who", None) == died.who:
                yield Link(passage, event)
                if passage.position == last.position and event == died:
                    return


def chain(stretch: list[Link], died: events.Died) -> list[Link]:
    """The events that led to the death, with whatever was done about them."""
    path, blamed = _PATHS.get(died.cause, {died.rule}), set(died.blame)
    for _, event in stretch:
        if isinstance(event, events.NightChecked) and died.cause == "bacteremia" and event.origin in blamed:
            blamed |= {jab.origin for jab in event.jabs}
    places = {place(event) for _, event in stretch if isinstance(event, _DAMAGE) and event.origin in blamed}
    if died.cause in ("wound", "tourniquet"):
        places = {died.location}

    def bears_on_it(event: events.Event) -> bool:
        if not isinstance(event, events.CharacterEvent) or isinstance(event, events.SheetEdited | events.Died):
            return True
        if place(event) not in (None, *places):
            return False
        if isinstance(event, _DAMAGE):
            return event.origin in blamed
        if isinstance(event, events.StageSet) and died.cause != "blood-loss":
            return event.condition == died.cause
        if isinstance(event, events.StrainCounted):
            return False
        if isinstance(event, events.Treated):
            return "L4" in path or died.cause == "blood-loss"
        whole_body = died.cause in ("shock", "blood-loss") and event.rule in ("T4", "T11")
        return event.rule == "G8" or (event.rule in path and (whole_body or event.origin in (0, *blamed)))

    return [link for link in stretch if bears_on_it(link.event)]
