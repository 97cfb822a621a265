"""T1: which kind of hit a weapon deals."""

from typing import cast

from ledger.errors import Invalid, NotFound, Option, Refused
from ledger.games.classic import events
from ledger.games.classic.game import World, classic
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.house_rules.weapons import COMMON_WEAPONS, NEEDS_A_TYPE, weapon_key
from ledger.games.classic.values import HitType
from ledger.model import names

# Each of these stands for a whole class of weapons. The source rules mark that by writing them in capitals.
CLASSES = ("mace", "sword", "polearm", "crossbow")
_OTHER_SPELLINGS = {
    "3-sectional-staff": "three-sectional-staff",
    "boomerang-iron": "iron-boomerang",
    "boomerang-wooden": "wooden-boomerang",
    "nunchucka": "nunchaku",
    "sabre": "saber",
    "épée": "epee",
}


def _table(rules: HouseRules) -> list[tuple[str, str]]:
    rows = ((names.plain(kind), ", ".join(each)) for kind, each in rules.weapons_by_type().items())
    return [("type", "weapons"), *rows]


classic.rulebook.rule(
    "T1",
    "Types and weapons",
    """Blows cut, club, jab or stun; one that does none of these is plain. Naming a weapon gives the type, and a type
    named beside it has the last word. Claws either cut or jab, so they need one. Mace, sword, polearm and crossbow are
    whole classes: a longsword is a sword, and a heavy crossbow a crossbow.""",
    rulings={
        "added-weapons": """Added to the source's list: club and fist; axe, broadsword, shortsword, greatsword and
        scimitar; bullet, spear, javelin, bow, knife and rapier.""",
        "common-weapons": """The other weapons in the table are the common ones of both games. Every campaign knows
        them, unless its house rules give one another type.""",
        "other-weapons": "Any other weapon is accepted once a type comes with it.",
        "plain": "A plain hit does its damage and brings no bleeding or stun.",
    },
    table=_table,
)


classic.play.suggestions["weapon"] = lambda rules: sorted(rules.known_weapons())


@classic.play.resolves("weapon")
def _resolved(world: World, typed: str | None, patient: str) -> str | None:
    if typed is not None and not typed.strip():
        raise Invalid("weapon is blank")
    return typed and known_name(names.one_line(typed), world.rules)


def known_name(typed: str, rules: HouseRules) -> str:
    """Return a weapon's name as the weapon tables spell it, or as typed if they do not list it."""
    for table in (rules.weapons, COMMON_WEAPONS):
        for spelling in (typed, _OTHER_SPELLINGS.get(names.slug(typed), typed)):
            if (key := weapon_key(spelling, table)) in table:
                return key
    return names.one_line(typed)


def type_of(weapon: str | None, given: HitType | None, rules: HouseRules) -> HitType:
    if given or weapon is None:
        return given or "plain"
    typed = names.slug(weapon)
    known = known_name(weapon, rules)
    kind = (
        rules.weapons.get(known)
        or COMMON_WEAPONS.get(known)
        or next((rules.weapons[each] for each in CLASSES if typed.endswith(each)), None)
    )
    if not kind:
        near = [each for each in rules.known_weapons() if each in typed] or names.nearest(typed, rules.known_weapons())
        guess = f"did you mean {names.listing(near, 'or')}? Otherwise " if near else ""
        raise NotFound(
            f"{weapon!r} is not a known weapon: {guess}give its ",
            Option("type"),
            ", or see `rules T1` for the list",
            field="weapon",
        )
    if kind == NEEDS_A_TYPE:
        raise Refused(f"{weapon} can cut or jab: say which with ", Option("type"))
    return cast(HitType, kind)


@classic.rulebook.shapers.append
def _by_its_type(event: events.Event, rules: HouseRules) -> list[str]:
    if isinstance(event, events.Hit) and rules.weapons.get(event.weapon or "") == event.type:
        return [f"weapons.{event.weapon}"]
    return []
