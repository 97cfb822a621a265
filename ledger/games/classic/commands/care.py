"""Commands that wound characters and treat their wounds."""

from typing import Annotated, TypeAlias

from msgspec import structs

from ledger.games.classic import values
from ledger.games.classic.values import HitType
from ledger.model.bodies import ROLLED
from ledger.model.commands import spans
from ledger.model.commands.base import (
    Blow,
    Command,
    Location,
    Medic,
    Name,
    Number,
    Rolling,
    SaveRoll,
    Word,
    argument,
    option,
)

_Kit: TypeAlias = Annotated[
    values.Kit | None, option("The kit used, if not the one on the medic's sheet.", referees=True)
]


class _Care(Command, frozen=True):
    by_players = "care"
    name: Name


class _LocalCare(_Care, frozen=True):
    location: Location


class _MedicsCare(_LocalCare, frozen=True):
    medic: Medic = None


class Hit(Rolling, frozen=True, tag="hit"):
    """Record a blow."""

    in_play = by_whose_turn = True
    example = "hit Feldman left-arm 9 --weapon sword --by Orc"
    name: Name
    location: Annotated[
        Word, argument("The location; `random`, or left out, to roll it.", "LOCATION", "location", keywords=(ROLLED,))
    ]
    damage: Blow
    type: Annotated[HitType | None, option("The kind of blow. It wins over the weapon's.")] = None
    weapon: Annotated[Word | None, option("The weapon, which gives the type.", "WEAPON", "weapon")] = None
    by: Annotated[Word | None, option("Who or what dealt it.", "WHO", "line")] = None
    acted: Annotated[bool, option("The victim has acted this turn, so a stun lasts through the next.")] = False
    ignore_armor: Annotated[bool, option("Armour does not count.")] = False
    save_roll: SaveRoll = None
    location_roll: Annotated[Number | None, option("The location's die, as thrown at the table.", "N")] = None


class Treat(_Care, frozen=True, tag="treat"):
    """Give first aid to fresh damage, or else daily care."""

    example = "treat Peter left-arm --medic Merv --roll 4"
    location: Annotated[
        Word | None, argument("The location; left out, each that can be treated.", "LOCATION", "location")
    ] = None
    medic: Medic = None
    kit: _Kit = None
    roll: Annotated[Number | None, option("The medic's roll, as thrown at the table.", "N")] = None


class Pressure(_LocalCare, frozen=True, tag="pressure"):
    """Stop venous bleeding with direct pressure. Anyone can."""

    example = "pressure Feldman left-leg"


class Cauterize(_MedicsCare, frozen=True, tag="cauterize"):
    """End venous or arterial bleeding, on any location."""

    example = "cauterize Feldman left-arm --medic Merv"


class ApplyTourniquet(_MedicsCare, frozen=True, tag="tourniquet apply"):
    """Tie off a bleeding limb. Left unadjusted, the tourniquet kills."""

    example = "tourniquet apply Feldman left-arm --medic Merv"


class AdjustTourniquet(_MedicsCare, frozen=True, tag="tourniquet adjust"):
    """Ease and retighten a tourniquet, which starts its timer again."""

    example = "tourniquet adjust Feldman left-arm --medic Merv"


class RemoveTourniquet(_LocalCare, frozen=True, tag="tourniquet remove"):
    """Take a tourniquet off. Bleeding that has not ended starts again."""

    example = "tourniquet remove Feldman left-arm"


class Stabilize(_Care, frozen=True, tag="stabilize"):
    """Stop shock from deepening, until the next damage."""

    example = "stabilize Feldman --medic Merv"
    medic: Medic = None


class Cpr(_Care, frozen=True, tag="cpr"):
    """Restart a stopped breath or heart. Anyone conscious can."""

    example = "cpr Feldman --by Peter"
    by: Annotated[Word, option("Who gives it.", "NAME", "character")]


class Graft(_MedicsCare, frozen=True, tag="graft"):
    """Graft skin onto a third-degree burn, so that the location can heal."""

    example = "graft Feldman chest --medic Merv"


class Infect(Command, frozen=True, tag="infect"):
    """Infect a location, which then does not heal while that lasts: a week by default."""

    example = "infect Peter left-arm"
    name: Name
    location: Location


class Rest(spans.Rest, frozen=True, tag="rest", forbid_unknown_fields=True):
    __doc__ = spans.Rest.__doc__
    kit: _Kit = None


class Wait(spans.Wait, frozen=True, tag="wait", forbid_unknown_fields=True):
    __doc__ = spans.Wait.__doc__
    kit: _Kit = None

    def as_rest(self) -> Rest:
        return Rest(**structs.asdict(self))
