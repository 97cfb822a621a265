"""Warnings: the dooms that a write has brought, or brought nearer."""

from msgspec import Struct

from ledger import World, forecast
from ledger.values.calendar import Calendar
from ledger.values.facts import UNKNOWN, Doom
from ledger.values.gametime import Seconds, format_duration
from projections.lookahead.advice import Advice, advise
from projections.narration import words

SUPPLIES = "supplies"


class Danger(Struct, frozen=True):
    """A doom that is new, or nearer than it was; or, with the `cause` "supplies", a kit that has just run out."""

    who: str
    cause: str
    at: Seconds
    text: str
    advice: tuple[Advice, ...]


def dangers(before: World, after: World) -> list[Danger]:
    """Those of the party, and of any NPC to whom something happened."""
    found, times_changed = [], before.clock != after.clock or before.rules != after.rules
    for name, character in after.playing.items():
        was = before.counterpart(character)
        if was and was.sheet.supplies and character.sheet.supplies == 0:
            text = f"{name} has used the last of the supplies, and now works with no kit."
            found.append(Danger(name, SUPPLIES, after.clock, text, ()))
        if (was != character or (times_changed and not character.sheet.npc)) and (doom := forecast(after, name)):
            old = forecast(before, was.name) if was else None
            if old is None or old.cause != doom.cause or (doom.at < old.at and doom.cause != UNKNOWN):
                text = f"{name} {doom_in_words(doom, after.clock, after.rules.calendar)}."
                found.append(Danger(name, doom.cause, doom.at, text, advise(after, character, doom)))
    return sorted(found, key=lambda danger: danger.at)


def doom_in_words(doom: Doom, now: Seconds, calendar: Calendar) -> str:
    if doom.cause == UNKNOWN:
        return f"lives until {calendar.format(doom.at)} at least, and the forecast does not know what comes after"
    when = f"in {format_duration(doom.at - now)}, at {calendar.format(doom.at)}"
    return f"will die of {words.cause(doom.cause)} {when}"
