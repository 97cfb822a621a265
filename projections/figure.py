"""Where a body's locations are drawn. The html export and the table page both draw from this."""

from collections.abc import Mapping

from msgspec import Struct

_WIDTH = 160
# As the figure faces us: its left arm is on our right.
_HUMAN = {
    "head": ("M80 4c11 0 18 8 18 19s-7 22-18 22-18-11-18-22S69 4 80 4z", 80, 24),
    "chest": ("M60 49h40q9 0 9 9l-3 44H54l-3-44q0-9 9-9z", 80, 76),
    "abdomen": ("M54 105h52l2 30q0 5-5 5H57q-5 0-5-5z", 80, 122),
    "left-arm": ("M113 53q17-2 21 14l15 66q2 12-9 14t-14-8l-13-52z", 130, 96),
    "right-arm": ("M47 53q-17-2-21 14l-15 66q-2 12 9 14t14-8l13-52z", 30, 96),
    "left-leg": ("M82 143h26l1 88q0 11-11 11t-12-11z", 96, 186),
    "right-leg": ("M78 143H52l-1 88q0 11 11 11t12-11z", 64, 186),
}
_ROW = 34


class Shape(Struct, frozen=True):
    """An SVG path, and the point at which its marks go. `labelled`: it needs its name written on it."""

    location: str
    path: str
    x: int
    y: int
    labelled: bool


class Figure(Struct, frozen=True):
    width: int
    height: int
    shapes: list[Shape]


def figure(body: Mapping[str, object]) -> Figure:
    """A person where the locations are the usual ones; for any other body, a labelled tile each."""
    if body.keys() == _HUMAN.keys():
        return Figure(_WIDTH, 246, [Shape(name, *_HUMAN[name], labelled=False) for name in body])
    tile = "M10 {}h140q8 0 8 8v14q0 8-8 8H10q-8 0-8-8v-14q0-8 8-8z"
    shapes = [Shape(name, tile.format(2 + n * _ROW), 136, 17 + n * _ROW, labelled=True) for n, name in enumerate(body)]
    return Figure(_WIDTH, len(body) * _ROW, shapes)
