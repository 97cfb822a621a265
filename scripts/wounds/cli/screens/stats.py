"""The terminal output of `stats`."""

from collections.abc import Iterable

from projections.stats import COLUMNS, LUCK, Stats, Tally
from wounds.cli.terminal import say, say_table, say_wrapped

_MOST_NPCS = 10
_MOST_CALLS = 10


def show_stats(stats: Stats) -> None:
    if not stats.characters:
        say("There is nothing to count yet.")
        return
    heroes, npcs = ([each for each in stats.characters if each.npc is npc] for npc in (False, True))
    _table("By character", [*heroes, *npcs[:_MOST_NPCS]])
    if npcs[_MOST_NPCS:]:
        say((f"  and {len(npcs) - _MOST_NPCS:,} more NPCs, who are in --json", "faint"))
    say()
    _table(f"{stats.total.name}, by session", [*stats.sessions, *([stats.total] if stats.sessions[1:] else [])])
    if stats.close_calls:
        say()
        say(("Closest calls", "title"))
    for call in stats.close_calls[:_MOST_CALLS]:
        say_wrapped([(f"  {call.time}  #{call.entry}  ", "faint")], call.text)
    say()
    say_wrapped([], LUCK, "faint")


def _table(title: str, rows: Iterable[Tally]) -> None:
    say((title, "title"))
    say_table([["", *COLUMNS], *([row.name, *row.cells()] for row in rows)], "  ")
