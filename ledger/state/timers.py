"""G7: the timers of the dead stand still, so a revival moves every one of them forward."""

from typing import TypeVar

from msgspec import Struct, structs

from ledger.state.character import Character
from ledger.values.gametime import Seconds

_Timed = TypeVar("_Timed", bound=Struct)
_LOCATION_TIMES = ("treated_at", "nature_at", "bled_at", "applied_at", "adjusted_at", "infected_until")


def postpone(character: Character, seconds: Seconds) -> None:
    def later(timed: _Timed, *times: str) -> _Timed:
        moved = {time: at + seconds for time in times if (at := getattr(timed, time)) is not None}
        return structs.replace(timed, **moved)

    character.locations = {name: later(at, *_LOCATION_TIMES) for name, at in character.locations.items()}
    character.rest = later(character.rest, "since")
    character.blood = later(character.blood, "since")
    character.strain = {rule: later(count, "since") for rule, count in character.strain.items()}
    character.conditions = tuple(later(held, "since", "until") for held in character.conditions)
    character.stages = {name: later(stage, "since", "deadly_since") for name, stage in character.stages.items()}
    character.night = character.night and later(character.night, "since")
    character.shock_since += seconds
