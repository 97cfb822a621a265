"""The rulebook, as the rules describe themselves."""

from msgspec import Struct

from ledger import Reader, rulebook
from ledger.errors import NotFound
from ledger.values import names
from ledger.values.house_rules import DEFAULTS, WEAPON_SETTING, HouseRules, describe
from projections.narration import Narrator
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
    """One rule. `text` and `table` are from the sources, and `rulings` are this project's, with `ruling_ids`."""

    id: str
    title: str
    text: str
    table: tuple[tuple[str, ...], ...]
    rulings: tuple[str, ...]
    house_rules: list[HouseRule]
    ruling_ids: tuple[str, ...]


def in_force(reader: Reader, *, for_players: bool = False) -> HouseRules:
    """Return the house rules, or as much of them as the players may read."""
    with reader.reading():
        return Narrator(reader, for_players=for_players).house_rules(reader.state(dead=False).rules)


def house_rules(rules: HouseRules) -> list[HouseRule]:
    """All but the weapons."""
    now, usual = rules.spelled(), DEFAULTS.spelled()
    described = ((key, value, describe(key)) for key, value in now.items())
    return [HouseRule(key, value, usual.get(key, "none"), *about) for key, value, about in described if about]


def weapon_rule(weapon: str, kind: str) -> HouseRule:
    return HouseRule(
        f"weapons.{weapon}",
        kind,
        DEFAULTS.known_weapons().get(weapon, "unknown"),
        WEAPON_SETTING.rule,
        WEAPON_SETTING.meaning,
    )


def paragraphs(rules: HouseRules) -> list[Paragraph]:
    def place(id: str) -> tuple[int, int, str]:
        return _FAMILIES.index(id[0]) if id[0] in _FAMILIES else len(_FAMILIES), len(id), id

    return [paragraph(id, rules) for id in sorted(rulebook.RULES, key=place)]


def paragraph(id: str, rules: HouseRules) -> Paragraph:
    if (rule := rulebook.RULES.get(id) or rulebook.RULES.get(id.strip().upper())) is None:
        by_title = {f"{each.id} ({each.title})": each for each in rulebook.RULES.values()}
        near = [label for label, each in by_title.items() if names.fold(id) in names.fold(each.title)]
        if len(near) == 1:
            return paragraph(by_title[near[0]].id, rules)
        raise NotFound(f"{id!r} is not a rule's id{names.hint(id.upper(), near or rulebook.RULES)}")
    table = tuple(tuple(map(str, row)) for row in rule.table(rules) or _stages(rule.id))
    own = [each for each in house_rules(rules) if each.rule == rule.id]
    rulings = tuple(map(rules.quoted, rule.rulings.values()))
    return Paragraph(rule.id, rule.title, rules.quoted(rule.text), table, rulings, own, tuple(rule.rulings))


def _stages(id: str) -> list[tuple[str, str, str]]:
    ladders = (kind for kind in rulebook.STAGED.values() if kind.rule == id)
    rungs = [(f"{it.name} {n}", plain(rung.name), rung.signs) for it in ladders for n, rung in enumerate(it.rungs, 1)]
    return [("stage", "name", "signs"), *rungs] if rungs else []
