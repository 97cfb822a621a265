"""The weapons that a campaign knows, and the type of hit that each deals."""

from collections.abc import Mapping

from ledger.model import names

NEEDS_A_TYPE = "cut-or-jab"


def _by_weapon(**by_type: str) -> dict[str, str]:
    return {weapon: kind for kind, weapons in by_type.items() for weapon in weapons.split()}


# A new campaign copies these into its house rules.
WEAPONS = _by_weapon(
    club="three-sectional-staff bola wooden-boomerang bo-staff chain hammer flail kusari nunchaku sap staff "
    "tonfa club fist",
    cut="iron-boomerang cat-o'-nine-tails halberd kama mace sword polearm axe broadsword shortsword greatsword "
    "scimitar",
    jab="arrow cestus dagger epee foil saber morning-star main-gauche shuriken scythe crossbow bullet spear "
    "javelin bow knife rapier",
    stun="head-smash roll slam tackle throw-person hook-pulldown shield-rush",
) | {"claws": NEEDS_A_TYPE}
# The fallback for weapons that the house rules do not list, so that older campaigns know these too.
COMMON_WEAPONS = _by_weapon(
    club="warhammer quarterstaff maul cudgel baton sling rock punch kick headbutt hoof rifle-butt boomerang",
    cut="battleaxe greataxe hand-axe hatchet pike-axe poleaxe glaive naginata katana cutlass falchion machete "
    "whip talons shrapnel grenade",
    jab="longbow shortbow horse-bow bolt quarrel dart pike lance trident bayonet stiletto bite fangs horn sting "
    "pistol revolver rifle assault-rifle sniper-rifle carbine shotgun submachine-gun machine-gun musket arquebus "
    "blunderbuss gun smg",
)


def weapon_key(typed: str, weapons: Mapping[str, str]) -> str:
    """Return a weapon's key in the table, ignoring spacing and punctuation, or a slug of the name if it is absent."""
    if typed in weapons:
        return typed
    letters = letters_of(typed)
    return next((known for known in weapons if letters_of(known) == letters), names.slug(typed))


def letters_of(name: str) -> str:
    return "".join(letter for letter in names.fold(name) if letter not in " -_'")
