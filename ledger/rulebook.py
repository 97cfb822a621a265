"""The door to what the rules know. The read side asks here, and so keeps no threshold, table or cause of its own."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ledger import events
from ledger.commands import Command
from ledger.engine.declarations import CAUSES, RELIANCES, RULES, SIGNS, Cause, Rule
from ledger.engine.forecast import safe_for_good
from ledger.engine.installed import as_stored, is_built_in, to_decide
from ledger.engine.remedies import BETTER_SPANS, BetterSpan, Case, Remedy
from ledger.rules.conditions import kind_of, not_before
from ledger.rules.general.afflictions import AFFLICTIONS
from ledger.rules.general.movement import ma_left, ma_penalties
from ledger.rules.general.referee import REFEREE, curable, last_resort
from ledger.rules.medical.severity import peril, shade
from ledger.rules.medical.strain import TOLLS
from ledger.rules.stages import STAGED, rung_of
from ledger.rules.trauma.blood import LETHAL as LETHAL_BLOOD_LOSS
from ledger.rules.trauma.blood import liters_left, percent_lost
from ledger.rules.trauma.clubs import broken_ribs
from ledger.rules.trauma.shock import shown_stage
from ledger.values.facts import UNKNOWN
from ledger.values.house_rules import keys_in

__all__ = [
    "AFFLICTIONS",
    "CAUSES",
    "LETHAL_BLOOD_LOSS",
    "REFEREE",
    "RULES",
    "SIGNS",
    "STAGED",
    "TOLLS",
    "BetterSpan",
    "Case",
    "Cause",
    "Cited",
    "Remedy",
    "Rule",
    "as_stored",
    "better_spans",
    "broken_ribs",
    "cause",
    "cited",
    "curable",
    "is_built_in",
    "kind_of",
    "last_resort",
    "liters_left",
    "ma_left",
    "ma_penalties",
    "not_before",
    "percent_lost",
    "peril",
    "require_plugin",
    "rule",
    "rung_of",
    "safe_for_good",
    "shade",
    "shown_stage",
]


class Cited(Struct, frozen=True):
    """A ruling that a death rested on, and the house rules that bear on it. `text` is for `HouseRules.quoted`."""

    id: str
    rule: str
    text: str
    house_rules: tuple[str, ...]


def rule(id: str) -> Rule:
    """A rule that an event cites, which may be that of a missing plug-in."""
    return RULES.get(id) or Rule(id, "not installed", "", {}, lambda rules: (), (), "The save", False)


def cause(name: str) -> Cause:
    if name == UNKNOWN:
        return Cause(name, no_remedy="let time pass, and the forecast will see further")
    return CAUSES.get(name) or Cause(name)


def cited(chain: Iterable[events.Event], died: events.Died) -> Iterator[Cited]:
    """The rulings behind the cause itself, and then those behind each event of its chain."""
    relied = [(id, ()) for id in cause(died.cause).rests_on]
    met = [(it.ruling, it.house_rules) for event in chain for it in RELIANCES if it.test(event, died)]
    for id, also in [*relied, *met]:
        owner = RULES[id.partition(".")[0]]
        yield Cited(id, owner.id, owner.rulings[id], (*keys_in(owner.rulings[id]), *also))


def require_plugin(command: Command) -> None:
    """Raises `MissingPlugin` where a stored command needs one."""
    to_decide(command)


def better_spans() -> list[BetterSpan]:
    return [change for _, change in BETTER_SPANS]
