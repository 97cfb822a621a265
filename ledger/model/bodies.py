"""The predefined body plans, and the keywords that may be typed in place of a location."""

from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["head", "chest", "abdomen", "limb"]


DEFAULT_BODY: dict[str, Kind] = {
    "head": "head",
    "chest": "chest",
    "abdomen": "abdomen",
    "left-arm": "limb",
    "right-arm": "limb",
    "left-leg": "limb",
    "right-leg": "limb",
}
_TRUNK: dict[str, Kind] = {"head": "head", "chest": "chest", "abdomen": "abdomen"}


BODIES: dict[str, dict[str, Kind]] = {
    "human": DEFAULT_BODY,
    "quadruped": _TRUNK
    | {"left-foreleg": "limb", "right-foreleg": "limb", "left-hindleg": "limb", "right-hindleg": "limb"},
    "winged": DEFAULT_BODY | {"left-wing": "limb", "right-wing": "limb"},
    "serpent": _TRUNK | {"tail": "limb"},
}
KNOWN_LOCATIONS = frozenset(location for body in BODIES.values() for location in body)
WHOLE_BODY = "body"
ROLLED = "random"  # in the place of a location
EVERYTHING = "all"
