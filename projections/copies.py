"""The comparison of two copies of one campaign."""

from msgspec import Struct

from ledger import Reader
from projections.changes import Change, outcomes
from projections.log import LogLine, log


class Comparison(Struct, frozen=True):
    """`parted` is the last entry that both copies have, and `recorded` its real time. Each has its later entries.

    `changes` say how the characters are in the other copy, where that differs from how they are in this one.
    """

    parted: int
    recorded: str
    here: list[LogLine]
    there: list[LogLine]
    changes: list[Change]


def diff(reader: Reader, other: Reader) -> Comparison:
    """Compare a campaign with another copy of it. Raises `Refused` if the two have no common beginning."""
    with reader.reading(), other.reading():
        parted = other.fork_from(reader).parted
        here, there = (list(log(each, everything=True, after=parted)) for each in (reader, other))
        changes = [each for each in outcomes(reader.state(), other.state()) if each.kind != "revealed"]
        return Comparison(parted, reader.recorded(parted), here, there, changes)
