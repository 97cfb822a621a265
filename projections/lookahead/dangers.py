"""Warnings about forecast deaths that a write has caused or brought nearer."""

from msgspec import Struct

from ledger import World, forecast
from ledger.engine.telling import Voice
from ledger.model.facts import UNKNOWN, Doom
from ledger.model.gametime import Seconds, format_duration
from projections.lookahead.advice import Advice, advise


class Danger(Struct, frozen=True):
    """A doom that is new, or nearer than it was; or, if it is not `deadly`, a game's own warning."""

    who: str
    cause: str
    at: Seconds
    text: str
    advice: tuple[Advice, ...]
    deadly: bool = True


def dangers(before: World, after: World) -> list[Danger]:
    """Return the dangers that are new or nearer in `after`, soonest first, for the party and any NPC who changed."""
    found, times_changed = [], before.clock != after.clock or before.rules != after.rules
    for name, character in after.playing.items():
        was = before.counterpart(character)
        for cause, text in filter(None, (warn(was, character) for warn in after.game.warnings if was)):
            found.append(Danger(name, cause, after.clock, text, (), deadly=False))
        if (was != character or (times_changed and not character.sheet.npc)) and (doom := forecast(after, name)):
            old = forecast(before, was.name) if was else None
            if old is None or old.cause != doom.cause or (doom.at < old.at and doom.cause != UNKNOWN):
                text = f"{name} {doom_in_words(doom, after.clock, after.voice)}."
                found.append(Danger(name, doom.cause, doom.at, text, advise(after, character, doom)))
    return sorted(found, key=lambda danger: danger.at)


def doom_in_words(doom: Doom, now: Seconds, voice: Voice) -> str:
    if doom.cause == UNKNOWN:
        return f"lives until {voice.moment(doom.at)} at least, and the forecast does not know what comes after"
    when = f"in {format_duration(doom.at - now)}, at {voice.moment(doom.at)}"
    return f"will die of {voice.cause(doom.cause)} {when}"
