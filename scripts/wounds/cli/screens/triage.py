"""The terminal output of `status`: who dies next, and each character's condition, with the party first."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

import click

from ledger.engine.telling import Voice
from ledger.model.commands.spelling import quoted
from ledger.model.names import NPCS, PARTY
from projections.status import CharacterStatus, PlayersStatus, Seen, Status
from wounds.cli.caller import Row, caller
from wounds.cli.screens import character
from wounds.cli.screens.tracker import order_rows, round_in_words
from wounds.cli.screens.write_report import advice_rows
from wounds.cli.terminal import say_rows, wrapped

_MOST_ROWS = 40


def show_status(
    status: Status | PlayersStatus, voice: Voice, *, past: bool, in_full: bool, every_location: bool = False
) -> None:
    """Print the status. If it would not fit on a screen, party members get one line each, unless `in_full` is set.

    In a fight, those in the order are shown in it, a line each.
    """
    screen = _Screen(status, voice, past, in_full, every_location)
    rows = list(screen.rows(short=False))
    say_rows(rows if in_full or len(rows) <= _MOST_ROWS else screen.rows(short=True))


class _Screen:
    def __init__(
        self, status: Status | PlayersStatus, voice: Voice, past: bool, in_full: bool, every_location: bool
    ) -> None:
        self._status, self._past, self._in_full = status, past, in_full
        self._voice, self._every_location = voice, every_location
        self._party = {name: it for name, it in status.characters.items() if not it.npc or it.side == PARTY}
        self._npcs = {name: it for name, it in status.characters.items() if name not in self._party}

    def rows(self, *, short: bool) -> Iterator[Row]:
        status = self._status
        aside = (f" · session {status.session}" if status.session else "") + (" · looking back" if self._past else "")
        yield [(f"{status.campaign} · {status.time}", "title"), (aside, "faint")]
        if not status.characters:
            yield [
                "Nobody is in play. Add someone: ",
                (caller().to_paste(caller().game(click.get_current_context()).commands["add"].example), "command"),
            ]
        first = self._party | self._npcs if self._in_full else self._party
        sections, npcs = [self._dooms(first, short)], {} if self._in_full else self._npcs
        if status.fight and self._in_full:
            yield [(round_in_words(status), "title")]
        elif status.fight:
            sections.insert(0, order_rows(status, self._voice))
            first, npcs = (
                {name: it for name, it in cast.items() if name not in status.fight.order} for cast in (first, npcs)
            )
        sections += self._by_side(first, self._one_line_each if short else self._detailed)
        for section in [*sections, *self._by_side(npcs, self._foes)]:
            if rows := list(section):
                yield from [[], *rows]
        if short:
            yield [(f"{caller().to_paste('status NAME')}, or --full, shows more.", "faint")]

    def _by_side(
        self, cast: Mapping[str, Seen], rows: Callable[[Mapping[str, Seen]], Iterator[Row]]
    ) -> Iterator[Iterator[Row]]:
        """Yield a section for each side. The party comes first, and with only two sides there are no headings."""
        several = any(each.side not in (PARTY, NPCS) for each in self._status.characters.values())
        for side in sorted(
            dict.fromkeys(each.side for each in cast.values()), key=lambda it: (it != PARTY, it != NPCS)
        ):
            heading: list[Row] = [[(f"Side: {side}", "title")]] if several and side != PARTY else []
            yield chain(heading, rows({name: each for name, each in cast.items() if each.side == side}))

    def _dooms(self, cast: Mapping[str, Seen], short: bool) -> Iterator[Row]:
        for name, each in cast.items():
            if isinstance(each, CharacterStatus) and (each.doom or each.risk):
                told = f"{name} {each.fate}."
                yield from wrapped([("! ", "danger")], told, "danger")
                if self._past:
                    continue
                if short and each.advice:
                    yield [("    what helps:    ", "faint"), (caller().to_paste(f"advice {quoted(name)}"), "command")]
                else:
                    yield from advice_rows(each.advice, each.doom.cause if each.doom else "", self._voice)

    def _detailed(self, cast: Mapping[str, Seen]) -> Iterator[Row]:
        last: list[Row] = []
        for name, each in cast.items():
            rows = list(character.in_full(name, each, self._voice, every_location=self._every_location))
            if last and max(len(last), len(rows)) > 1:
                yield []
            yield from (last := rows)

    def _one_line_each(self, cast: Mapping[str, Seen]) -> Iterator[Row]:
        width = max(map(len, cast), default=0)
        for name, each in cast.items():
            yield from character.in_short(name, each, width, self._voice)

    def _foes(self, npcs: Mapping[str, Seen]) -> Iterator[Row]:
        dead = [name for name, each in npcs.items() if each.death]
        hurt = {name: each for name, each in npcs.items() if each.alive and character.ails(each)}
        unhurt = [character.labelled(name, each) for name, each in npcs.items() if each.alive and name not in hurt]
        yield from self._one_line_each(hurt)
        if unhurt:
            yield from wrapped([("Unhurt NPCs  ", "faint")], ", ".join(unhurt))
        if dead:
            yield from wrapped([("† Dead NPCs  ", "faint")], ", ".join(dead), "faint")
