"""The commands of a fight: its order, its turns, and effects that last for a time."""

from typing import Annotated

from msgspec import Meta

from ledger.model import limits
from ledger.model.commands.base import Command, Name, Rolling, SaveRoll, SaveUnder, Texts, Word, argument, option

_ORDER = "Who is in it, as in Ann=15 or Orc1..4=9. With no number it is rolled, and Ann=none takes Ann out."
_PART_OF = "An effect that the giver holds already. This one is held with it, and has its time."
_UNTIL = "`start` or `end` of the bearer's next turn, or of another's, as in end:Keya."


class SetOrder(Command, frozen=True, tag="fight"):
    """Start a fight, change its order, or end it. By itself, show the order."""

    example = "fight Ann=15 Bob=12 Orc1..4=9"
    order: Annotated[Texts, argument(_ORDER, "NAME[=N]", "pairs")] = ()
    title: Annotated[Word | None, option("The fight's name.", "TEXT", "line")] = None
    end: Annotated[bool, option("End the fight.")] = False


class Next(Rolling, frozen=True, tag="next"):
    """End the present turn of a fight, and start the next."""

    in_play = True
    example = "next"
    to: Annotated[Word | None, argument("Go on until it is this character's turn.", "NAME", "character")] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=limits.NUMBER)] | None, option("Go on for so many turns.", "N", referees=True)
    ] = None


class GiveEffect(Rolling, frozen=True, tag="effect"):
    """Put a state, an affliction or any label on a character for a time. `cure` ends it."""

    in_play = by_whose_turn = True
    example = "effect Orc Hex --by Ann --held --lasts 1h"
    name: Name
    effect: Annotated[Word, argument("One of the game's states, an affliction, or any label.", "EFFECT", "effect")]
    by: Annotated[Word | None, option("Who gives it.", "WHO", "line")] = None
    lasts: Annotated[Word | None, option("For how long, as in 1m or 3 rounds.", "DURATION", "duration")] = None
    until: Annotated[Word | None, option(_UNTIL, "start|end[:NAME]", "turn")] = None
    held: Annotated[bool, option("It ends too when its giver is incapacitated, or holds another.")] = False
    part_of: Annotated[Word | None, option(_PART_OF, "EFFECT", "effect")] = None
    label: Annotated[bool, option("It is only a label, even if it is like a state's name.")] = False
    secret: Annotated[bool, option("Keep it from the players.", referees=True)] = False
    save_roll: SaveRoll = None
    save_under: SaveUnder = None
