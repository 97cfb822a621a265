"""The API for writing a hazard, in a plug-in or in the classic game. See docs/building/hazards.md."""

from collections.abc import Callable
from typing import Any

from ledger.engine.generics import Decorator
from ledger.engine.machine import Due
from ledger.engine.remedies import Remedy
from ledger.engine.rulebook import Cause
from ledger.errors import Refused
from ledger.games.classic.character import Character
from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Case, Phase, Scene, classic
from ledger.games.classic.harm import dealt, to_body, to_location
from ledger.games.classic.patients import with_st
from ledger.games.classic.stages import Rung, Staged, set_stage, staged
from ledger.games.classic.values import Ailment
from ledger.games.common.conditions import end
from ledger.games.common.medics import medic_named as medic
from ledger.games.plugins import distribution_of
from ledger.model.commands.base import (
    Command,
    Damage,
    Location,
    Medic,
    Name,
    Number,
    SaveRoll,
    SaveUnder,
    Word,
    argument,
    option,
)
from ledger.model.facts import Lethal
from ledger.model.gametime import DAY, HOUR, MINUTE

__all__ = [
    "DAY",
    "HOUR",
    "MINUTE",
    "Ailment",
    "Case",
    "Cause",
    "Character",
    "Command",
    "Damage",
    "Due",
    "Lethal",
    "Location",
    "Medic",
    "Name",
    "Number",
    "Phase",
    "Refused",
    "Remedy",
    "Rung",
    "SaveRoll",
    "SaveUnder",
    "Scene",
    "Staged",
    "Word",
    "argument",
    "begin",
    "can_kill",
    "dealt",
    "decides",
    "end",
    "medic",
    "option",
    "remedy",
    "rule",
    "save",
    "set_stage",
    "staged",
    "timed",
    "to_body",
    "to_location",
    "with_st",
]


rule, can_kill, remedy, timed = (
    classic.rulebook.rule,
    classic.rulebook.can_kill,
    classic.care.remedy,
    classic.play.timed,
)


def decides(*kinds: type[Command]) -> Decorator[Callable[[Scene, Any], None]]:
    """Register the handler of these commands, which records events in the scene or raises `Refused`."""
    for kind in kinds:
        kind.from_plugin = distribution_of(kind)
    return classic.play.decides(*kinds)
