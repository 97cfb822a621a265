"""What a rule says of itself, for readers: its text, its rulings, its signs, and the deaths that it can bring."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from msgspec import Struct

from ledger.events import Died, Event
from ledger.values.house_rules import HouseRules
from ledger.values.registries import enter_once, registry

Rows: TypeAlias = Iterable[Iterable[object]]
Test: TypeAlias = Callable[[Event, Died], object]


class Rule(Struct, frozen=True):
    """A paragraph of the rulebook; see `rule`. The keys of `rulings` are whole ids, such as `T5.overdue`."""

    id: str
    title: str
    text: str
    rulings: dict[str, str]
    table: Callable[[HouseRules], Rows]
    leads_to: tuple[str, ...]
    roll: str
    referees: bool


class Cause(Struct, frozen=True):
    """A way to die.

    `words` name it in a sentence. It `rests_on` some rulings, by id. A `local` one comes from a single location, and a
    `cumulative` one from all that its rule has done to the whole body. `shares_blame` finds further entries to blame in
    an event that is blamed. `no_remedy` is what to say where no advice is found.
    """

    name: str
    words: str = ""
    rests_on: tuple[str, ...] = ()
    local: bool = False
    cumulative: bool = False
    shares_blame: Callable[[Event], Iterable[int]] = lambda event: ()
    no_remedy: str = "no one command stops it: it takes the referee's `heal`, or rest"


class Reliance(Struct, frozen=True):
    ruling: str
    house_rules: tuple[str, ...]
    test: Test


RULES: dict[str, Rule] = registry({})
CAUSES: dict[str, Cause] = registry({})
RELIANCES: list[Reliance] = registry([])
SIGNS: dict[str, Mapping[str, str]] = registry({})


def rule(
    id: str,
    title: str,
    text: str,
    *,
    rulings: Mapping[str, str] | None = None,
    table: Rows | Callable[[HouseRules], Rows] = (),
    leads_to: tuple[str, ...] = (),
    roll: str = "The save",
    referees: bool = False,
) -> None:
    """Enter a rule. `text` is what the sources say, and `rulings` fill their gaps.

    In both, `{key}` stands for the value of that house rule. The rule's events belong in the chain of each cause of
    death that it `leads_to`. `roll` names what its dice are for. A `referees` rule is the referee's word.
    """
    if id in RULES:
        raise ValueError(f"there is already a rule {id}")
    ruled = {f"{id}.{name}": " ".join(each.split()) for name, each in (rulings or {}).items()}
    rows = table if callable(table) else _fixed(list(table))
    RULES[id] = Rule(id, title, " ".join(text.split()), ruled, rows, leads_to, roll, referees)


def _fixed(rows: Rows) -> Callable[[HouseRules], Rows]:
    return lambda house_rules: rows


def can_kill(cause: Cause) -> str:
    """Enter a cause of death, and return its name. One that is not entered gets the defaults."""
    return enter_once(CAUSES, cause.name, cause, "a cause of death").name


def relied_on(ruling: str, *house_rules: str) -> Callable[[Test], Test]:
    """A test of whether an event in the chain of a death rested on this ruling, and on these house rules too."""

    def register(test: Test) -> Test:
        RELIANCES.append(Reliance(ruling, house_rules, test))
        return test

    return register


def check_rulings() -> None:
    """Raises `ValueError` for a ruling that is relied on, and that no rule has."""
    known = {id for each in RULES.values() for id in each.rulings}
    for id in (*(id for cause in CAUSES.values() for id in cause.rests_on), *(each.ruling for each in RELIANCES)):
        if id not in known:
            raise ValueError(f"there is no ruling {id!r}: its id is its rule's and its own, as in T5.overdue")


def signs(family: str, of: Mapping[str, str]) -> Mapping[str, str]:
    """Enter what each state of a family, such as bleeding, looks like at the table."""
    SIGNS[family] = of
    return of
