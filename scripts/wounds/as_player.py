"""Writes by players, whose answers and refusals must betray no secret."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import structs

from ledger import Campaign, Reader, Refused, spell
from ledger.campaign import atomically
from ledger.engine.permission import played_by
from ledger.errors import Option
from ledger.model import events, words
from ledger.model.commands import Command
from ledger.model.commands.fields import name_of
from ledger.model.names import listing
from projections import Account, Batch
from projections.narration import Line, Narrator
from projections.write_report import for_players
from wounds import play


def perform_as(
    campaign: Campaign,
    player: str,
    command: Command,
    *,
    key: str | None = None,
    request: bytes | None = None,
    **how: Any,
) -> Account:
    """Execute a command for one player, if they may give it, and return only what players may know of the result."""
    if how.pop("dry_run", False):
        raise Refused("a preview would show what is to come, so it is for the referee")
    if how.get("note"):
        raise Refused("leave out ", Option("note"), ", which is the referee's remark: write a public `note` instead")
    request = b"%s\n%s" % (
        player.casefold().encode(errors="replace"),
        request or spell(command).encode(errors="replace"),
    )

    def write(campaign: Campaign) -> Account:
        if (told := play.first_answer(campaign, key, request) if key else None) is None:
            allowed = campaign.as_player(player, command)
            author = next((it.sheet.player for it in played_by(campaign.state(), player)), None) or player
            with discreetly(campaign):
                written = play.write(campaign, allowed, author=author, key=key, request=request, **how)
            told = written if isinstance(written, Account) else written.told  # players get nothing that is forecast
        own = _own_dice(campaign, told) if name_of(command) in ("hit", "heal") else []
        return _as_heard(campaign, told, spell(command), own)

    return atomically(campaign, write)


def _own_dice(reader: Reader, told: Account) -> list[Line]:
    """Tell a player what their dice of damage or healing came to, which the story leaves out for an NPC."""
    blow = told.events[0]  # its targets share one roll
    if not (isinstance(blow, events.CharacterEvent) and hasattr(blow, "by")):
        return []
    if not (rolls := [it for it in blow.rolls() if it is not getattr(blow, "location_roll", None)]):
        return []
    text, time = f"You {listing(list(map(words.rolled, rolls)))}.", reader.voice().moment(blow.at)
    return [Line(told.entry or 0, blow.at, time, "", rolls[0].rule, "rolled", None, None, "plain", text, text)]


def _as_heard(reader: Reader, told: Account, command: str, first: list[Line]) -> Account:
    """Return the report on a write with only what players may know, after some lines that come `first`."""
    is_an_undo = any(isinstance(it, events.Undone) for it in told.events)
    narrator = Narrator(reader, for_players=not is_an_undo)
    lines = narrator.lines(told.events, told.entry or 0, "")
    summary = lines if is_an_undo else for_players(reader, told)
    heard = Account(told.entry, (), command, told.clock, first + lines, [], [], first + summary)
    if not isinstance(told, Batch):
        return heard
    return Batch(**structs.asdict(heard), entries=[_as_heard(reader, it, command, []) for it in told.entries])


@contextmanager
def discreetly(reader: Reader) -> Iterator[None]:
    """Replace a refusal that would reveal a secret, or an NPC's numbers, with one that says nothing."""
    try:
        yield
    except Refused as refusal:
        parts = list(refusal.parts)
        for each in (it for it in reader.state().cast() if it.sheet.alias and not it.sheet.hidden):
            whole_name = re.compile(rf"(?<!\w){re.escape(each.name)}(?!\w)")
            parts = [(each.sheet.alias or "").join(whole_name.split(it)) if isinstance(it, str) else it for it in parts]
        revealed = filter(None, map(reader.ever_named, refusal.reveals))
        has_secrets = (each.sheet.npc or any(it.secret for it in each.effects) for each in revealed)
        if any(has_secrets) or Narrator(reader).gives_away("".join(map(str, parts))):
            raise Refused("that cannot be done: ask the referee why") from None
        raise refusal.reworded(*parts) from None
