"""A remote caller, who can reach one campaign and no other file, and may be barred from secrets and from writing."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from ledger import Campaign, Refused
from ledger.model.commands import Command
from projections import Account
from wounds import play
from wounds.as_player import perform_as
from wounds.before_death import BeforeDeath
from wounds.chat import players
from wounds.cli.caller import Caller
from wounds.cli.root import NEED_A_TERMINAL
from wounds.cli.terminal import as_text
from wounds.cli.writing import WriteCommand

MOST_CHARACTERS = 1_000_000


class Styled(Struct, frozen=True):
    """A part of a row. `style` is a tone, a severity, `title`, `faint`, `command` or `danger`; or empty."""

    text: str
    style: str


class Enough(BaseException):
    """A signal that the answer has reached its size limit. It is not an `Exception`, so error handlers let it pass."""


class Guest(Caller):
    at_terminal = False

    def __init__(
        self,
        campaign: Campaign | str | Path,
        line: str,
        *,
        for_players: bool,
        player: str | None = None,
        may_write: bool = False,
        key: str | int | None = None,
        if_newest: int | Collection[int] | None = None,
        before_death: BeforeDeath = "go",
    ) -> None:
        self._campaign, self._may_write, self._before_death = campaign, may_write, before_death
        self._if_newest = [if_newest] if isinstance(if_newest, int) else if_newest
        self._key, self._request = None if key is None else str(key), line.encode(errors="replace")
        self._rows: list[list[Styled]] = []
        self._room = MOST_CHARACTERS
        self.for_players, self.player = for_players or player is not None, player
        self.refused = False
        self.written: list[int] = []
        self.heard_by_players: list[list[Styled]] = []
        self.ready_message: str | None = None

    @property
    def complete(self) -> bool:
        return self._room >= 0

    def rows_to_show(self) -> list[list[Styled]]:
        if self.for_players and self.written:
            return self.heard_by_players or [[Styled("Done.", "")]]
        return self._rows or [[Styled("There is nothing to show.", "faint")]]

    def refuse(self, reason: str) -> None:
        self.refused, self._rows = True, [[Styled(as_text(self._discreet(reason)), "danger")]]

    def admit(self, name: str, command: click.Command) -> None:
        if name in NEED_A_TERMINAL:
            self.require_terminal(f"`{name}`")
        if self.for_players:
            players.admit(name, command)

    def may_use(self, ctx: click.Context, command: click.Command) -> bool:
        if isinstance(command, click.Group):
            inner = (command.get_command(ctx, name) for name in command.list_commands(ctx))
            return any(self.may_use(ctx, each) for each in inner if each)
        if not self.for_players or players.may_read(command):
            return True
        # A player is told of their own commands even in answer to a line that was sent only to read.
        if not (isinstance(command, WriteCommand) and (self._may_write or self.player)):
            return False
        if "rules" not in ctx.meta:
            with self.campaign() as campaign:
                ctx.meta["rules"] = campaign.state(dead=False).rules
        return players.may_write(command.kind, self.player, ctx.meta["rules"])

    def require_terminal(self, what: str) -> None:
        raise Refused(f"{what} works only in a terminal: here there is this campaign, and no other file")

    def require_writing(self) -> None:
        if not self._may_write:
            raise Refused("you can read this campaign, but not change it")

    def path(self, ctx: click.Context | None = None) -> Path:
        return self._campaign.path if isinstance(self._campaign, Campaign) else Path(self._campaign)

    def campaign(self, ctx: click.Context | None = None) -> AbstractContextManager[Campaign]:
        return nullcontext(self._campaign) if isinstance(self._campaign, Campaign) else Campaign.open(self._campaign)

    def repeated(self, campaign: Campaign) -> Account | None:
        first = play.first_answer(campaign, self._key, self._request) if self._key and self._may_write else None
        return first and self._noted(campaign, first)

    def perform(self, campaign: Campaign, command: Command, **how: Any) -> Account:
        how = self._guarded(how)
        if self.player is not None:
            told = perform_as(campaign, self.player, command, **how)
            self.written = _entries_of(told)
            self.heard_by_players = [[Styled(as_text(it.text), it.tone)] for it in told.summary]
            return told
        if not self.for_players:
            return self._noted(campaign, play.perform(campaign, command, **how))
        return self.repeated(campaign) or self._noted(campaign, players.perform(campaign, command, **how))

    def perform_all(self, campaign: Campaign, commands: Sequence[Command], **how: Any) -> Account:
        if self.player is not None:
            raise Refused("that is for the referee")
        return self._noted(campaign, super().perform_all(campaign, commands, **self._guarded(how)))

    def _guarded(self, how: dict[str, Any]) -> dict[str, Any]:
        """Check write permission, and return a write's arguments with the caller's condition and idempotency key.

        A dry run needs no write permission and does not use up the key. Players get no such exemption.
        """
        if self._if_newest is not None:  # a command that has read the campaign first has a condition of its own too
            how = how | {"if_newest": [it for it in self._if_newest if how.get("if_newest") in (None, it)]}
        if how["dry_run"] and not self.for_players:
            return how
        self.require_writing()
        how = how if self.for_players else how | {"before_death": self._before_death}
        return how | {"key": self._key, "request": self._request}

    def _noted(self, campaign: Campaign, told: Account) -> Account:
        if told.entry:
            self.written = _entries_of(told)
            self.heard_by_players = [[Styled(as_text(it), tone)] for it, tone in players.heard(campaign, told)]
        return told

    def spelled(self, line: str) -> str:
        return line

    def width(self) -> int:
        return 0

    def write_row(self, parts: list[tuple[str, str]]) -> None:
        self._room -= 1 + sum(len(text) for text, _ in parts)
        self._rows.append([Styled(text, style) for text, style in parts if text])
        if not self.complete:
            raise Enough

    def write_document(self, pieces: Iterable[bytes], *, fit_for_chat: bool = False) -> None:
        document = bytearray()
        for piece in pieces:
            document += piece
            if len(document) > 4 * self._room:
                break
        text = document.decode(errors="replace")
        self.ready_message = text.strip() if fit_for_chat else None
        for line in text.splitlines():
            self.write_row([(as_text(line), "")])

    def remark(self, text: str) -> None:
        self.write_row([(self._discreet(text), "harm")])

    def _discreet(self, text: str) -> str:
        """Replace the campaign's path in a text with its file name, to hide from a guest where it is stored."""
        return text.replace(str(self.path()), self.path().name)

    def flush(self) -> None:
        pass


def _entries_of(told: Account) -> list[int]:
    return [it.entry for it in getattr(told, "entries", None) or [told] if it.entry]
