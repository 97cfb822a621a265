"""The request and response structs of the routes that are not in `reads.READS`."""

from typing import Annotated

from msgspec import Meta, Struct

from ledger.model import limits


class WriteQuery(Struct, forbid_unknown_fields=True):
    dry_run: Annotated[bool, Meta(description="Preview: answer with `entry` null, and write nothing.")] = False


class FigureQuery(Struct):
    location: Annotated[list[Annotated[str, Meta(max_length=limits.NAME_LENGTH)]], Meta(max_length=limits.LOCATIONS)]


class InvitationQuery(Struct, forbid_unknown_fields=True):
    address: Annotated[
        Annotated[str, Meta(pattern=r"^https?://[!-~]+$", max_length=200)] | None,
        Meta(description="The page's address as the players reach it; left out, the server's own."),
    ] = None


class ChatLine(Struct, frozen=True, forbid_unknown_fields=True):
    """A line as it is typed after `wounds`.

    Left out, `may_write` is false with `for_players`. A player's token implies `for_players`, and may not write.
    """

    line: str
    for_players: bool = False
    may_write: bool | None = None


class Pulse(Struct, frozen=True):
    """`mark` changes whenever the campaign may have."""

    mark: str
