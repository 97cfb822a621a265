"""Making a band out of one row: Wolf1, Wolf2 and so on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from ledger import Campaign, Invalid, Refused, World
from ledger.campaign import atomically
from ledger.errors import Option
from ledger.games.catalog import DEFAULT
from ledger.model import names
from ledger.model.commands import Command
from wounds.inputs.roster.reading import Choices

# The names in the campaign, or None if they are unknown. It is called only when they are needed.
NamesUsed: TypeAlias = Callable[[], Collection[str] | None]


def names_used(campaign: Campaign, *, after: Sequence[Command] = (), amended: int | None = None) -> list[str]:
    """List the names that are taken `after` a run's earlier commands, or that were taken before an `amended` entry."""

    def taken(campaign: Campaign) -> list[str]:
        with suppress(Refused):  # the write itself will report it, and name the command at fault
            for command in after:
                campaign.execute(command)
            if amended is not None:
                return campaign.what_if(amended).world.all_names()
        return campaign.names()

    if after:
        return atomically(campaign, taken, dry_run=True)
    with campaign.reading():
        return taken(campaign)


def numbered(rows: list[dict[str, Any]], choices: Choices, used: NamesUsed) -> Iterator[dict[str, Any]]:
    """Give newcomers for `choices.count`. A row's own count gives the same names each time, to update their sheets."""
    if choices.first and not choices.count and not any("count" in row for row in rows):
        raise Invalid(
            Option("first"), " numbers the characters of ", Option("count"), ", so it needs ", Option("count")
        )
    taken = World(DEFAULT)  # of names alone, since a campaign's own state leaves out the retired
    taken.renamed = {names.fold(name): name for name in used() or ()} if choices.count else {}
    for row in rows:
        stem, own = row["name"], row.pop("count", 1)
        if not choices.count and own == 1:
            yield row
            continue
        first = choices.first or taken.next_number(stem)
        for name in (f"{stem}{number}" for number in range(first, first + (choices.count or own))):
            if names.fold(name) in taken.renamed:
                reason = ", to go on from the highest number used"
                raise Refused(f"the name {name} is taken: leave out ", Option("first"), reason)
            yield row | {"name": name}
