"""The table's own throws for checks: those that a command brings with `--throw`, and those that it must ask for."""

import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, structs

from ledger.errors import Invalid, Option, Refused
from ledger.model.commands.base import Command, Rolling
from ledger.model.commands.naming import split_pair
from ledger.model.dice import Fall

LEDGERS = "roll"  # in place of a throw, it leaves that check and all the later ones to the ledger
_THROW = re.compile(r"[0-9]{1,5}(\+[0-9]{1,5})*")


class Check(Struct, frozen=True):
    """A check that `who` must make: the dice, any bonus, and the number that it is `against`, if it has one."""

    who: str
    called: str
    dice: str
    plus: int = 0
    against: int | None = None

    def in_words(self) -> str:
        bonus = f", to which the ledger adds {self.plus}" if self.plus else ""
        against = "" if self.against is None else f" against {self.against}"
        return f"{self.who} must roll {self.dice} for the {self.called}{against}{bonus}"


class MustRoll(Refused):
    """The house rule `players_roll=ask` leaves a `check` to the table. Give the command again, with its throw."""

    check: Check | None = None

    @classmethod
    def asking_for(cls, check: Check) -> "MustRoll":
        refusal = cls(f"{check.in_words()}: add ", Option("throw"), f" {check.who}=N, or {check.who}={LEDGERS}")
        refusal.check = check
        return refusal


class Throws(NamedTuple):
    """The throws that have not been used yet, by character. None stands for `LEDGERS`."""

    left: dict[str, deque[Fall | None]]

    @classmethod
    def read(cls, pairs: Iterable[str]) -> "Throws":
        return cls({who: deque(_falls(who, typed)) for who, typed in map(split_pair, pairs)})

    def answers_for(self, who: str) -> bool:
        return bool(self.left.get(who))

    def take(self, who: str) -> Fall | None:
        """Return a character's next throw, or None if the ledger is to roll."""
        left = self.left.get(who)
        return left.popleft() if left and left[0] is not None else None


def _falls(who: str, typed: str | None) -> Iterable[Fall | None]:
    for each in "".join((typed or "").lower().split()).split(","):
        if each != LEDGERS and not _THROW.fullmatch(each):
            raise Invalid(f"write a throw as {who}=12, several as {who}=12,4, and faces as {who}=6+6+2", field="throw")
        faces = () if each == LEDGERS else tuple(map(int, each.split("+")))
        yield faces if faces[1:] else faces[0] if faces else None


def with_throw(command: Command, who: str, throw: str, same: Iterable[str] = ()) -> Command:
    """Return a command with one more throw for a character, whom it may already name in one of the `same` ways."""
    assert isinstance(command, Rolling)
    pairs = dict(map(split_pair, command.throw))
    earlier = [typed for name in (who, *same) if (typed := pairs.pop(name, None))]
    pairs[who] = ",".join([*earlier, throw])
    return structs.replace(command, throw=tuple(f"{name}={typed}" for name, typed in pairs.items()))
