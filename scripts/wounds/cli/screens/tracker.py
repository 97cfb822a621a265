"""The order of a fight, with a line for each who is in it."""

from collections.abc import Iterator

from ledger.engine.telling import Voice
from ledger.model.commands import SetOrder
from projections.status import OwnStatus, PlayersStatus, Status
from projections.status.views import Seen
from wounds.cli.caller import Row, caller
from wounds.cli.screens import character
from wounds.cli.terminal import say, say_rows


def show_order(status: Status | PlayersStatus, voice: Voice) -> None:
    if status.fight:
        say_rows(order_rows(status, voice))
    elif caller().for_players:
        say("No fight is running.")
    else:
        say("No fight is running. Start one: ", (caller().to_paste(SetOrder.example), "command"))


def show_turn(status: Status | PlayersStatus, voice: Voice) -> None:
    """Show the line of the one character in a status."""
    for name, each in status.characters.items():
        say_rows(_rows_of([("▶ ", "command"), (f"{name}  ", "title")], each, voice))


def round_in_words(status: Status | PlayersStatus) -> str:
    if not (fight := status.fight):
        return ""
    when = f"Round {fight.round}" if fight.round else "Before the first round"
    return " · ".join(filter(None, [fight.title, when, fight.turn and f"{fight.turn}'s turn"]))


def order_rows(status: Status | PlayersStatus, voice: Voice) -> Iterator[Row]:
    assert status.fight
    yield [(round_in_words(status), "title")]
    seen = {name: status.characters.get(name) for name in status.fight.order}
    numbers = {name: str(it.initiative) for name, it in seen.items() if isinstance(it, OwnStatus)}
    if isinstance(status, PlayersStatus):  # they do not see an NPC's, and the order says all that matters
        numbers = {}
    width, digits = max(map(len, seen), default=0), max(map(len, numbers.values()), default=0)
    for name, each in seen.items():
        mark, number = "▶ " if name == status.fight.turn else "  ", f"{numbers.get(name, ''):>{digits}} " * bool(digits)
        lead: Row = [
            (mark, "command"),
            (number, "faint"),
            (f"{name:<{width}}", "title" if each and each.alive else "faint"),
            "  ",
        ]
        yield from _rows_of(lead, each, voice)
    for name, each in seen.items():
        if isinstance(each, OwnStatus):
            yield from character.due_rows(name, each)


def _rows_of(lead: Row, each: Seen | None, voice: Voice) -> Iterator[Row]:
    if each is None or each.death:
        yield [*lead, (f"† died {voice.dying(each.death.cause)}" if each and each.death else "retired", "faint")]
    else:
        yield from character.in_a_line(lead, each)
