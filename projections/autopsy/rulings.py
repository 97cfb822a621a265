"""Which rulings and house rules a death rested on."""

from msgspec import Struct

from ledger import HouseRules, events, rulebook
from ledger.values.house_rules import SETTINGS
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
    afflictions: list[HouseRule] = []
    for event in chain:
        if isinstance(event, events.HouseRulesChanged):
            rules = event.house_rules
        elif isinstance(event, events.Hit) and event.weapon and rules.weapons.get(event.weapon) == event.type:
            retyped[event.weapon] = event.type
        elif isinstance(event, events.ConditionBegan) and event.condition.course:  # as it was defined when it began
            own = rules.afflictions[event.condition.name].spelled(event.condition.name)
            afflictions += [each for each in house_rules(rules) if each.key in own and each not in afflictions]

    cited = list(rulebook.cited(chain, died))
    rulings = {each.id: Ruling(each.rule, rules.quoted(each.text), each.id) for each in cited}
    keys = {key for each in cited for key in each.house_rules}
    if any(roll.source in ("low", "high") for event in chain if (roll := getattr(event, "roll", None))):
        keys.add("dice")
    weapons = (weapon_rule(weapon, kind) for weapon, kind in retyped.items())
    met = {event.rule for event in chain}
    shaping = {key for key, setting in SETTINGS.items() if met.intersection(setting.shapes)}
    treated = any(isinstance(event, events.Treated) for event in chain)
    settings = [
        each
        for each in house_rules(rules)
        if each.key in keys
        or (each.value != each.default and (each.key in shaping or (treated and each.key.startswith("medic_table."))))
    ]
    return list(rulings.values()), [*settings, *afflictions, *(each for each in weapons if each.value != each.default)]
