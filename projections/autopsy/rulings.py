"""Which rulings and house rules a death rested on."""

from msgspec import Struct

from ledger import HouseRules
from ledger.engine.game import Game
from ledger.model import events
from projections.rulebook import HouseRule, house_rules


class Ruling(Struct, frozen=True):
    rule: str
    text: str
    id: str


def what_mattered(
    game: Game, chain: list[events.Event], died: events.Died, at_first: HouseRules
) -> tuple[list[Ruling], list[HouseRule]]:
    """`at_first` are the house rules where the chain begins. It holds each change to them."""
    rules, shaping = at_first, set[str]()
    afflictions: list[HouseRule] = []
    for event in chain:
        shaping.update(key for keys in game.shapers for key in keys(event, rules))
        if isinstance(event, events.HouseRulesChanged):
            rules = event.house_rules
        elif isinstance(event, events.ConditionBegan) and event.condition.course:  # as it was defined when it began
            own = rules.afflictions[event.condition.name].spelled(event.condition.name)
            afflictions += [each for each in house_rules(rules) if each.key in own and each not in afflictions]
    cited = list(game.cited(chain, died))
    rulings = {each.id: Ruling(each.rule, rules.quoted(each.text), each.id) for each in cited}
    keys = {key for each in cited for key in each.house_rules}
    if any(roll.source in ("low", "high") for event in chain if (roll := getattr(event, "roll", None))):
        keys.add("dice")
    met = {event.rule for event in chain}
    shaping |= {key for key, setting in rules.settings.items() if met.intersection(setting.shapes)}
    # One that only shapes a rule is worth naming where the table has changed it.
    listed = house_rules(rules, weapons=True)
    settings = [each for each in listed if each.key in keys or (each.key in shaping and each.value != each.default)]
    return list(rulings.values()), [*settings, *afflictions]
