"""Warnings: the dooms that a write has brought, or brought nearer."""

from collections.abc import Iterable

from msgspec import Struct

from ledger import World, forecast
from ledger.values.facts import Doom
from ledger.values.gametime import Seconds, format_duration, format_moment
from projections.lookahead.advice import Advice, advise
from projections.narration import words


class Danger(Struct, frozen=True):
    """A doom that is new, or nearer than it was."""

    who: str
    cause: str
    at: Seconds
    text: str
    advice: tuple[Advice, ...]


def dangers(before: World, after: World, concerned: Iterable[str]) -> list[Danger]:
    found = []
    for name in concerned:
        if doom := forecast(after, name):
            old = forecast(before, name)
            if old is None or old.cause != doom.cause or doom.at < old.at:
                text = f"{name} {doom_in_words(doom, after.clock)}."
                found.append(Danger(name, doom.cause, doom.at, text, advise(after, after.playing[name], doom)))
    return sorted(found, key=lambda danger: danger.at)


def doom_in_words(doom: Doom, now: Seconds) -> str:
    return f"will die of {words.cause(doom.cause)} in {format_duration(doom.at - now)}, at {format_moment(doom.at)}"
