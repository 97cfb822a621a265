"""Which rulings and house rules a death rested on."""

from collections.abc import Iterator

from msgspec import Struct

from ledger import events
from ledger.house_rules import SETTINGS, WEAPONS, HouseRules
from ledger.rules import RULES
from projections.rulebook import HouseRule, house_rules

# Each is a rule's id, and words that pick out one of its rulings.
BY_CAUSE = {
    "tourniquet": [("T5", "tourniquet_death")],
    "shock": [("T11", "below that dead")],
    "massive-blow": [("T12", "rounded up")],
    "bacteremia": [("T9", "Night means"), ("T9", "jab_check")],
}
BY_FEATURE = {
    "head": ("L2", "head_dies_at_double"),
    "scale": ("G3", "divide damage"),
    "vein": ("T4", "venous_death"),
    "burn": ("H4", "loses fluid"),
    "cold": ("H6", "loses fluid"),
    "overdue": ("T5", "tourniquet_interval"),
    "reopened": ("T5", "tourniquet_closes"),
    "strain": ("L7", "The damage falls"),
    "untended": ("T11", "shock_interval"),
}


class Ruling(Struct, frozen=True):
    rule: str
    text: str


def find(rule: str, words: str) -> list[Ruling]:
    return [Ruling(rule, text) for text in RULES[rule].rulings if words in text]


def what_mattered(
    chain: list[events.Event], died: events.Died, rules: HouseRules
) -> tuple[list[Ruling], list[HouseRule]]:
    # A hazard's own death rests on the house rule that sets its time.
    timers = [
        (died.rule, key)
        for key, setting in SETTINGS.items()
        if setting.rule == died.rule and key.startswith(died.cause)
    ]
    timers += [("H3", "cpr_window")] * (died.cause == "electrocution")
    wanted = [
        *BY_CAUSE.get(died.cause, timers),
        *(BY_FEATURE[name] for event in chain for name in _features(event, died)),
    ]
    rulings = list(dict.fromkeys(ruling for rule, words in wanted for ruling in find(rule, words)))
    keys = {key for key in SETTINGS for ruling in rulings if key != "dice" and key in ruling.text}
    keys |= {"venous_death" for ruling in rulings if "loses fluid" in ruling.text and died.cause == "blood-loss"}
    keys |= {"dice" for event in chain if (roll := getattr(event, "roll", None)) and roll.source in ("low", "high")}
    used = {event.weapon: event.type for event in chain if isinstance(event, events.Hit) and event.weapon}
    weapons = [
        HouseRule(f"weapons.{weapon}", kind, WEAPONS.get(weapon, "unknown"), "T1", "the type of hit that it deals")
        for weapon, kind in used.items()
        if rules.weapons.get(weapon) == kind != WEAPONS.get(weapon)
    ]
    return rulings, [*(each for each in house_rules(rules) if each.key in keys), *weapons]


def _features(event: events.Event, died: events.Died) -> Iterator[str]:
    bled = died.cause == "blood-loss"
    match event:
        case events.Died(rule="L2"):
            yield "head"
        case events.Hit(points=int(points)) if points != event.damage - event.before and died.cause != "wound":
            yield "scale"
        case events.BleedingStarted(bleeding="venous") if bled:
            yield "vein"
        case events.ConditionBegan() if bled and event.condition.name == "fluid-loss":
            yield "burn"
        case events.StageSet(condition="cold") if bled:
            yield "cold"
        case events.TourniquetFellOverdue() if not bled:
            yield "overdue"
        case events.TourniquetRemoved() if bled:
            yield "reopened"
        case events.Strained():
            yield "strain"
        case events.ShockDeepened():
            yield "untended"
