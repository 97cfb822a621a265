"""The rulebook, as the rules describe themselves."""

from msgspec import Struct

from ledger import names
from ledger.errors import NotFound
from ledger.house_rules import SETTINGS, HouseRules
from ledger.rules import RULES, stages
from projections.narration.words import plain

SOURCES = (
    "The L rules come from a set of medical house rules in the manner of Twilight: 2000, whose author is not named. "
    "The T and H rules come from David Michael Grouchy II's wound rules for The Fantasy Trip. "
    "The G rules join the two. Where they leave a gap, the answer is marked as a ruling."
)
_FAMILIES = "GLTH"


class HouseRule(Struct, frozen=True):
    key: str
    value: str
    default: str
    rule: str
    meaning: str


class Paragraph(Struct, frozen=True):
    """One rule. `text` and `table` are from the sources, and `rulings` are this project's."""

    id: str
    title: str
    text: str
    table: tuple[tuple[str, ...], ...]
    rulings: tuple[str, ...]
    house_rules: list[HouseRule]


def house_rules(rules: HouseRules) -> list[HouseRule]:
    now, usual = rules.spelled(), HouseRules().spelled()
    return [HouseRule(key, now[key], usual[key], each.rule, each.meaning) for key, each in SETTINGS.items()]


def weapons(rules: HouseRules) -> dict[str, list[str]]:
    """The weapons, by the type of hit that they deal."""
    by_type: dict[str, list[str]] = {}
    for weapon, kind in rules.weapons.items():
        by_type.setdefault(kind, []).append(weapon)
    return by_type


def paragraphs(rules: HouseRules) -> list[Paragraph]:
    ids = sorted(RULES, key=lambda id: (_FAMILIES.find(id[0]) % (len(_FAMILIES) + 1), len(id), id))
    return [paragraph(id, rules) for id in ids]


def paragraph(id: str, rules: HouseRules) -> Paragraph:
    if (rule := RULES.get(id.strip().upper())) is None:
        by_title = {f"{each.id} ({each.title})": each for each in RULES.values()}
        near = [label for label, each in by_title.items() if names.fold(id) in names.fold(each.title)]
        if len(near) == 1:
            return paragraph(by_title[near[0]].id, rules)
        raise NotFound(f"{id!r} is not a rule's id{names.hint(id.upper(), near or RULES)}")
    table = rule.table
    if rule.id == "T1":
        table = (("type", "weapons"), *((plain(kind), ", ".join(each)) for kind, each in weapons(rules).items()))
    elif ladders := [kind for kind in stages.STAGED.values() if kind.rule == rule.id]:
        rungs = (
            (f"{it.name} {n}", plain(rung.name), rung.signs) for it in ladders for n, rung in enumerate(it.rungs, 1)
        )
        table = (("stage", "name", "signs"), *rungs)
    own = [each for each in house_rules(rules) if each.rule == rule.id]
    return Paragraph(rule.id, rule.title, rule.text, table, rule.rulings, own)
