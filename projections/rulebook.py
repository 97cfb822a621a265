"""The rulebook, built from the rules' own descriptions."""

from functools import cache
from typing import Literal, get_args, get_origin

from msgspec import Struct, structs

from ledger import Reader
from ledger.engine.game import Game
from ledger.errors import NotFound
from ledger.model import names
from ledger.model.house_rules import HouseRules
from projections.narration import Narrator


class HouseRule(Struct, frozen=True):
    key: str
    value: str
    default: str
    rule: str
    meaning: str
    choices: tuple[str, ...] = ()  # its values, if they are a few words


class Paragraph(Struct, frozen=True):
    """One rule. `text` and `table` are from the sources, and `rulings` are this project's, with `ruling_ids`."""

    id: str
    title: str
    text: str
    table: tuple[tuple[str, ...], ...]
    rulings: tuple[str, ...]
    house_rules: list[HouseRule]
    ruling_ids: tuple[str, ...]


def in_force(reader: Reader, *, position: int | None = None, for_players: bool = False) -> HouseRules:
    """Return the house rules, now or at a `position`, or as much of them as the players may read."""
    with reader.reading():
        return Narrator(reader, for_players=for_players).house_rules(reader.state(position=position, dead=False).rules)


def house_rules(rules: HouseRules, *, weapons: bool = False) -> list[HouseRule]:
    """List the house rules. The weapons are many, and are left out unless they are asked for."""
    usual = rules.defaults()
    defaults = usual.spelled() | {f"weapons.{name}": kind for name, kind in usual.known_weapons().items()}
    listed = ((key, value) for key, value in rules.spelled().items() if weapons or not key.startswith("weapons."))
    choices = _choices(type(rules))
    return [
        HouseRule(key, value, defaults.get(key, "none"), *rules.describe(key), choices.get(key, ()))
        for key, value in listed
    ]


@cache
def _choices(kind: type[HouseRules]) -> dict[str, tuple[str, ...]]:
    return {it.encode_name: get_args(it.type) for it in structs.fields(kind) if get_origin(it.type) is Literal}


def paragraphs(game: Game, rules: HouseRules) -> list[Paragraph]:
    return [paragraph(game, id, rules) for id in sorted(game.rulebook.rules, key=game.rulebook.place_of)]


def paragraph(game: Game, id: str, rules: HouseRules) -> Paragraph:
    if (rule := game.rulebook.rules.get(id) or game.rulebook.rules.get(id.strip().upper())) is None:
        by_title = {f"{each.id} ({each.title})": each for each in game.rulebook.rules.values()}
        near = [label for label, each in by_title.items() if names.fold(id) in names.fold(each.title)]
        if len(near) == 1:
            return paragraph(game, by_title[near[0]].id, rules)
        raise NotFound(f"{id!r} is not a rule's id{names.hint(id.upper(), near or game.rulebook.rules)}")
    table = tuple(tuple(map(str, row)) for row in rule.table(rules) or _stages(game, rule.id))
    own = [each for each in house_rules(rules) if each.rule == rule.id]
    rulings = tuple(map(rules.quoted, rule.rulings.values()))
    return Paragraph(rule.id, rule.title, rules.quoted(rule.text), table, rulings, own, tuple(rule.rulings))


def _stages(game: Game, id: str) -> list[tuple[str, ...]]:
    rows = [row for machine in game.play.machines.values() if machine.rule == id for row in machine.table]
    return [("stage", "name", "signs"), *rows] if rows else []
