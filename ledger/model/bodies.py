"""The predefined body plans, and the keywords that may be typed in place of a location."""

from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["head", "chest", "abdomen", "limb"]

_TRUNK: dict[str, Kind] = {"head": "head", "chest": "chest", "abdomen": "abdomen"}


def _trunk_with(*limbs: str) -> dict[str, Kind]:
    return _TRUNK | dict.fromkeys(limbs, "limb")


DEFAULT_BODY = _trunk_with("left-arm", "right-arm", "left-leg", "right-leg")
BODIES = {
    "human": DEFAULT_BODY,
    "quadruped": _trunk_with("left-foreleg", "right-foreleg", "left-hindleg", "right-hindleg"),
    "winged": _trunk_with("left-arm", "right-arm", "left-leg", "right-leg", "left-wing", "right-wing"),
    "serpent": _trunk_with("tail"),
}
KNOWN_LOCATIONS = frozenset(location for body in BODIES.values() for location in body)
WHOLE_BODY = "body"
ROLLED = "random"  # in the place of a location
EVERYTHING = "all"
