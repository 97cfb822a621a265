"""The terminal output of `rules` and `house-rules`."""

from ledger.engine.rulebook import Rulebook
from ledger.model.names import plain
from projections.rulebook import HouseRule, Paragraph
from wounds.cli.terminal import say, say_table, say_wrapped


def show_contents(book: Rulebook, paragraphs: list[Paragraph]) -> None:
    say(("Rules", "title"), (f"  (`wounds rules {paragraphs[0].id}` explains one)", "faint"))
    say_wrapped(["  "], book.sources, "faint")
    for each in paragraphs:
        say((f"  {each.id:<5}", "command"), each.title)
    for number, part in enumerate(book.leaves_out):
        say_wrapped([("  Left out: " if number == 0 else " " * 12, "faint")], part)
    say()


def show_rule(rule: Paragraph) -> None:
    say((f"{rule.id}  {rule.title}", "title"))
    say()
    say_wrapped([], rule.text)
    if rule.table:
        say()
        say_table(rule.table, indent="  ")
    if rule.rulings:
        say()
    for id, ruling in zip(rule.ruling_ids, rule.rulings, strict=True):
        say_wrapped([("Ruling: ", "harm")], f"{ruling} [{id}]")
    if rule.house_rules:
        say()
    for each in rule.house_rules:
        say_wrapped([("House rule: ", "command")], f"{each.key} = {_value(each)}: {each.meaning}.")


def show_house_rules(house_rules: list[HouseRule], weapons: dict[str, list[str]]) -> None:
    say(("House rules in force", "title"))
    rows = [(each.key, _value(each), each.rule, each.meaning) for each in house_rules]
    say_table([("key", "value", "rule", "meaning"), *rows], indent="  ")
    if weapons:
        say()
        say(("Weapons", "title"), ("  (add one with weapons.NAME=TYPE)", "faint"))
    for kind, each in weapons.items():
        say_wrapped([(f"  {plain(kind):<12}", "faint")], ", ".join(each))


def _value(rule: HouseRule) -> str:
    return rule.value if rule.default in (rule.value, "none") else f"{rule.value} (default {rule.default})"
