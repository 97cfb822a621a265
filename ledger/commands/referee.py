"""The referee's word (G8)."""

from typing import Annotated

from ledger.commands.base import Command, Location, Name, Positive, Word, argument


class Infect(Command, frozen=True, tag="infect"):
    """Infect a location, which then does not heal for a week."""

    example = "infect Peter left-arm"
    name: Name
    location: Location


class Heal(Command, frozen=True, tag="heal"):
    """Take damage away outright, as a spell or a potion would."""

    example = "heal Peter left-arm 5"
    name: Name
    location: Annotated[Word, argument("The location, or `body` for whole-body damage.", "LOCATION|body", "location")]
    amount: Annotated[Positive, argument("How much.")]


class Cure(Command, frozen=True, tag="cure"):
    """End a condition."""

    example = "cure Peter infected left-arm"
    name: Name
    condition: Annotated[Word, argument("The condition.", role="condition")]
    location: Annotated[Word | None, argument("The location; left out, everywhere.", "LOCATION", "location")] = None


class Kill(Command, frozen=True, tag="kill"):
    """Declare a character dead."""

    example = "kill Orc1"
    name: Name


class Miracle(Command, frozen=True, tag="miracle"):
    """Bring a character back from death, or from its edge."""

    example = "miracle Feldman"
    name: Name
