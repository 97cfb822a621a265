"""Which rulings and house rules a death rested on."""

from msgspec import Struct

from ledger import HouseRules, events, rulebook
from projections.rulebook import HouseRule, house_rules, weapon_rule


class Ruling(Struct, frozen=True):
    rule: str
    text: str
    id: str


def what_mattered(
    chain: list[events.Event], died: events.Died, at_first: HouseRules
) -> tuple[list[Ruling], list[HouseRule]]:
    """`at_first` are the house rules where the chain begins. It holds each change to them."""
    rules, retyped = at_first, {}
    for event in chain:
        if isinstance(event, events.HouseRulesChanged):
            rules = event.house_rules
        elif isinstance(event, events.Hit) and event.weapon and rules.weapons.get(event.weapon) == event.type:
            retyped[event.weapon] = event.type

    cited = list(rulebook.cited(chain, died))
    rulings = {each.id: Ruling(each.rule, rules.quoted(each.text), each.id) for each in cited}
    keys = {key for each in cited for key in each.house_rules}
    if any(roll.source in ("low", "high") for event in chain if (roll := getattr(event, "roll", None))):
        keys.add("dice")
    weapons = (weapon_rule(weapon, kind) for weapon, kind in retyped.items())
    settings = [each for each in house_rules(rules) if each.key in keys]
    return list(rulings.values()), [*settings, *(each for each in weapons if each.value != each.default)]
