"""The house rule `medic_table.SKILL`: the range that a medic rolls for healing, by skill."""

from msgspec import Struct

from ledger.errors import Invalid
from ledger.model.house_rules.readers import NONE, parts_of, whole

MEANING = "what a medic of up to this skill rolls: with rest, then without"
_BEST = 100


class MedicRow(Struct, frozen=True, gc=False, array_like=True):
    """The ranges for the skills up to `skill`. `otherwise` is for daily care without rest, and for first aid."""

    skill: int
    with_rest: tuple[int, int]
    otherwise: tuple[int, int]

    def spelled(self) -> str:
        return "{}-{},{}-{}".format(*self.with_rest, *self.otherwise)


MEDIC_TABLE = (
    MedicRow(20, (2, 3), (1, 2)),
    MedicRow(40, (2, 4), (1, 3)),
    MedicRow(60, (3, 5), (1, 3)),
    MedicRow(80, (3, 6), (1, 4)),
    MedicRow(90, (3, 7), (1, 4)),
    MedicRow(95, (4, 7), (1, 4)),
    MedicRow(99, (4, 8), (1, 5)),
    MedicRow(_BEST, (4, 8), (1, 6)),
)


def with_row(table: tuple[MedicRow, ...], typed_skill: str, text: str) -> tuple[MedicRow, ...]:
    """Return the table with the row for a skill set or removed. A new skill splits the row that covered it."""
    skill = whole(1, _BEST)(typed_skill.strip())
    others = [row for row in table if row.skill != skill]
    if text == NONE and skill != _BEST:
        return tuple(others)
    if len(ranges := parts_of(text)) != 2:
        raise Invalid(f"give two ranges, with rest and then without, as in 3-6,1-4; not {text!r}")
    return tuple(sorted([*others, MedicRow(skill, _range(ranges[0]), _range(ranges[1]))], key=lambda row: row.skill))


def _range(text: str) -> tuple[int, int]:
    first, dash, last = text.partition("-")
    low, high = whole()(first.strip()), whole()((last if dash else first).strip())
    if low > high:
        raise Invalid(f"a range runs from the lower number to the higher, not {text!r}")
    return low, high
