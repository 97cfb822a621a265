"""The rulings and house rules that affected a death."""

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
    """Return the rulings and the house rules that affected a death.

    `at_first` are the house rules at the start of the chain. The chain must include every later change to them.
    """
    rules = at_first
    afflictions: list[HouseRule] = []
    behind_events: dict[str, HouseRule] = {}  # each as it stood at its event
    for event in chain:
        if behind := {key for keys in game.rulebook.shapers for key in keys(event, rules)}:
            behind_events |= {each.key: each for each in house_rules(rules, weapons=True) if each.key in behind}
        if isinstance(event, events.HouseRulesChanged):
            rules = event.house_rules
        elif isinstance(event, events.ConditionBegan) and event.condition.course:  # as it was defined when it began
            own = rules.afflictions[event.condition.name].spelled(event.condition.name)
            afflictions += [each for each in house_rules(rules) if each.key in own and each not in afflictions]
    cited = list(game.rulebook.cited(chain, died))
    rulings = {each.id: Ruling(each.rule, rules.quoted(each.text), each.id) for each in cited}
    keys = {key for each in cited for key in each.house_rules}
    if any(roll.source in ("low", "high") for event in chain if (roll := getattr(event, "roll", None))):
        keys.add("dice")
    met = {event.rule for event in chain}
    shaping = {key for key, setting in rules.settings.items() if met.intersection(setting.shapes)}
    # A house rule that only tunes a rule is listed only if it differs from its default.
    listed = house_rules(rules)
    settings = [each for each in listed if each.key in keys or (each.key in shaping and each.value != each.default)]
    changed = [each for each in behind_events.values() if each.value != each.default and each not in settings]
    return list(rulings.values()), [*settings, *afflictions, *changed]
