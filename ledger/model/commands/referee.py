"""The commands by which the referee directly afflicts, heals, cures, kills or revives a character (rule G8)."""

from typing import Annotated

from ledger.model.bodies import EVERYTHING, WHOLE_BODY
from ledger.model.commands.base import (
    Command,
    Inflicted,
    Name,
    Positive,
    Rolling,
    SaveRoll,
    SaveUnder,
    Word,
    argument,
    option,
)

_WHERE = "The location; `body` for the whole body; or `all`, with no amount. Left out, the worst hurt."


class Afflict(Inflicted, frozen=True, tag="afflict"):
    """Start one of the house rules' afflictions: a poison, a fire, a fever, a regeneration."""

    example = "afflict Feldman venom left-arm"
    name: Name
    affliction: Annotated[Word, argument("Its name in the house rules.", "AFFLICTION", "affliction")]
    location: Annotated[Word | None, argument("Where it works; left out, the whole body.", "LOCATION", "location")] = (
        None
    )
    save_roll: SaveRoll = None
    save_under: SaveUnder = None


class Heal(Rolling, frozen=True, tag="heal"):
    """Take damage away outright, as a spell or a potion would."""

    in_play = by_whose_turn = True
    example = 'heal Peter 2d6 --by "a potion"'
    name: Name
    location: Annotated[
        Word | None, argument(_WHERE, "LOCATION|body|all", "location", keywords=(WHOLE_BODY, EVERYTHING))
    ] = None
    amount: Annotated[Positive | Word | None, argument("How much: a whole number, or dice such as 2d6+1.")] = None
    by: Annotated[Word | None, option("Who or what heals.", "WHO", "line")] = None
    close: Annotated[bool, option("Also end what does harm there over time, such as bleeding.")] = False


class Cure(Command, frozen=True, tag="cure"):
    """End a condition or an effect."""

    in_play = True
    example = "cure Peter infected left-arm"
    name: Name
    condition: Annotated[Word, argument("The condition.", role="condition")]
    location: Annotated[Word | None, argument("The location; left out, everywhere.", "LOCATION", "location")] = None
    given_by: Annotated[Word | None, option("End only this giver's effect.", "WHO", "line")] = None


class Kill(Inflicted, frozen=True, tag="kill"):
    """Declare a character dead."""

    example = "kill Feldman --by Orc"
    name: Name


class Miracle(Command, frozen=True, tag="miracle"):
    """Bring a character back from death, or from its edge."""

    example = "miracle Feldman"
    name: Name
    health: Annotated[Positive | None, option("Revive the dead with this much health, and not whole.", "N")] = None
    by: Annotated[Word | None, option("Who or what works it.", "WHO", "line")] = None
