"""A game's rulebook: its text, its causes of death and its kinds of condition."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeAlias, TypeVar

from msgspec import Struct

from ledger.engine.generics import Decorator, registering
from ledger.model.events.base import Event
from ledger.model.events.conditions import Died
from ledger.model.facts import UNKNOWN, Ailment, Condition
from ledger.model.house_rules import HouseRules, keys_in

LAST = 100  # the default rank, which sorts after the others
Rows: TypeAlias = Iterable[Iterable[object]]
Test: TypeAlias = Callable[[Event, Died], object]
_Fields = ParamSpec("_Fields")
_Ailment = TypeVar("_Ailment", bound=Ailment)


class Rule(Struct, frozen=True):
    """A paragraph of the rulebook; see `Rulebook.rule`. The keys of `rulings` are whole ids, such as `T5.overdue`."""

    id: str
    title: str
    text: str = ""
    rulings: dict[str, str] = {}
    table: Callable[[HouseRules], Rows] = lambda rules: ()
    leads_to: tuple[str, ...] = ()
    roll: str = "The save"
    referees: bool = False


class Cause(Struct, frozen=True):
    """A way to die.

    `words` name it in a sentence. It `rests_on` some rulings, by id. A `local` one comes from a single location, and a
    `cumulative` one from all that its rule has done to the whole body. `shares_blame` finds further entries to blame in
    an event that is blamed. `no_remedy` is what to say where no advice is found, if not the game's.
    """

    name: str
    words: str = ""
    rests_on: tuple[str, ...] = ()
    local: bool = False
    cumulative: bool = False
    shares_blame: Callable[[Event], Iterable[int]] = lambda event: ()
    no_remedy: str = ""


class Reliance(Struct, frozen=True):
    ruling: str
    house_rules: tuple[str, ...]
    test: Test


class Cited(Struct, frozen=True):
    """A ruling that a death rested on, and the house rules that bear on it. `text` is for `HouseRules.quoted`."""

    id: str
    rule: str
    text: str
    house_rules: tuple[str, ...]


@dataclass
class Rulebook:
    sources: str = ""  # where its rules come from
    leaves_out: tuple[str, ...] = ()  # the parts of those sources that it does not play
    secret: frozenset[str] = frozenset()  # the rules that would give a secret away, if players saw an event cite them
    chapters: str = "G"  # the first letters of its rules' ids, in order
    order_of_causes: tuple[str, ...] = ()  # if two deaths are due in one second, the cause listed first wins
    no_remedy: str = "no care at hand stops it: it takes other care, or the referee's `heal`"
    rules: dict[str, Rule] = field(default_factory=dict)
    causes: dict[str, Cause] = field(default_factory=dict)
    ailments: dict[str, Ailment] = field(default_factory=dict)
    reliances: list[Reliance] = field(default_factory=list)
    # Each of these names the house rules that affected an event, given the event and the house rules.
    shapers: list[Callable[[Event, Any], Iterable[str]]] = field(default_factory=list)

    def rule(
        self,
        id: str,
        title: str,
        text: str,
        *,
        rulings: Mapping[str, str] | None = None,
        table: Rows | Callable[[Any], Rows] = (),
        leads_to: tuple[str, ...] = (),
        roll: str = "The save",
        referees: bool = False,
        instead: bool = False,
    ) -> None:
        """Register a rulebook entry, or with `instead` replace one.

        `text` is what the sources say, and `rulings` fill their gaps. In both, `{key}` stands for the value of that
        house rule. `leads_to` lists the causes of death whose chain of events includes this rule's events. `roll` names
        what its dice are for. `referees` marks a rule whose events are the referee's own decisions.
        """
        if id in self.rules and not instead:
            raise ValueError(f"there is already a rule {id}")
        ruled = {f"{id}.{name}": " ".join(each.split()) for name, each in (rulings or {}).items()}
        rows = [] if callable(table) else list(table)
        table = table if callable(table) else lambda rules: rows
        self.rules[id] = Rule(id, title, " ".join(text.split()), ruled, table, leads_to, roll, referees)

    def can_kill(self, cause: Cause) -> str:
        """Register a cause of death, and return its name. An unregistered cause gets the defaults of `Cause`."""
        enter_once(self.causes, cause.name, cause, "a cause of death")
        return cause.name

    def declaring(self, make: Callable[_Fields, _Ailment]) -> Callable[_Fields, _Ailment]:
        """Return a function that makes a kind of condition and registers it, so that the log needs only its name."""

        def declare(*fields: _Fields.args, **named: _Fields.kwargs) -> _Ailment:
            kind = make(*fields, **named)
            enter_once(self.ailments, kind.name, kind, "a condition")
            return kind

        return declare

    def relied_on(self, ruling: str, *house_rules: str) -> Decorator[Test]:
        """Register a test of whether an event that led to a death depended on this ruling and these house rules."""
        return registering(lambda test: self.reliances.append(Reliance(ruling, house_rules, test)))

    def rule_of(self, id: str) -> Rule:
        """Return the rule with this id, or a placeholder if it is unknown, as when its plug-in is missing."""
        return self.rules.get(id) or Rule(id, "not installed")

    def place_of(self, id: str) -> tuple[int, int, str]:
        """Return a key that sorts rules' ids by chapter, and then by number."""
        return (self.chapters + id[0]).index(id[0]), len(id), id

    def cause(self, name: str) -> Cause:
        if name == UNKNOWN:
            return Cause(name, no_remedy="let time pass, and the forecast will see further")
        return self.causes.get(name) or Cause(name)

    def rank_of(self, cause: str) -> int:
        return self.order_of_causes.index(cause) if cause in self.order_of_causes else LAST

    def kind_of(self, condition: Condition) -> Ailment:
        # The file may come from a later release, with a built-in condition that this one does not know.
        known = condition.ailment or self.ailments.get(condition.name)
        return known or condition.ailment_type(condition.name, condition.rule, "signs unknown")

    def cited(self, chain: Iterable[Event], died: Died) -> Iterator[Cited]:
        """Yield the rulings that a death depended on: those of its cause, then those of each event in `chain`."""
        relied = [(id, ()) for id in self.cause(died.cause).rests_on]
        met = [(it.ruling, it.house_rules) for event in chain for it in self.reliances if it.test(event, died)]
        for id, also in [*relied, *met]:
            owner = self.rules[id.partition(".")[0]]
            yield Cited(id, owner.id, owner.rulings[id], (*keys_in(owner.rulings[id]), *also))

    def check_rulings(self) -> None:
        """Raise `ValueError` if a cause of death or a `relied_on` test cites a ruling that no rule defines."""
        known = {id for each in self.rules.values() for id in each.rulings}
        for id in (*(id for it in self.causes.values() for id in it.rests_on), *(it.ruling for it in self.reliances)):
            if id not in known:
                raise ValueError(f"there is no ruling {id!r}: its id is its rule's and its own, as in T5.overdue")


def enter_once(table: dict[str, Any], name: str, entry: object, what: str) -> None:
    if name in table:
        raise ValueError(f"there is already {what} named {name}")
    table[name] = entry
