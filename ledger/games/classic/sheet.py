"""Classic's character sheet, which has base hits, ST or both."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct, structs

from ledger.errors import Invalid, Option, blaming
from ledger.model import limits, names, words
from ledger.model import sheet as shared
from ledger.model.facts import Kit


class Sheet(shared.Sheet, frozen=True, gc=False):
    """A character's numbers. `body` gives each location's kind, in body order."""

    saves_against = "ST"

    hits: dict[str, int] = {}
    armor: dict[str, int] = {}
    st: int | None = None
    dx: int | None = None
    ma: int | None = None
    kit: Kit = "basic"
    hits_per_point: int | None = None
    berserk: bool = False
    lotus: bool = False
    bloodless: bool = False
    size: int = 1
    supplies: int | None = None

    @property
    def bleeds(self) -> bool:
        return self.st is not None and not (self.mook or self.bloodless)

    @property
    def save_target(self) -> int | None:
        return self.st

    @property
    def medics_kit(self) -> Kit:
        return self.kit

    @property
    def kit_runs_out(self) -> bool:
        return self.supplies is not None

    def points(self, damage: int) -> int:
        """Convert damage to points of ST, rounding up (G3)."""
        return -(-damage // (self.hits_per_point or 1))

    def filled(self, given: Struct) -> Self:
        sheet = structs.replace(
            super().filled(given),
            hits=_by_location("hits", getattr(given, "hits", None), self, self.hits, least=1),
            armor=_by_location("armor", getattr(given, "armor", None), self, self.armor, least=0),
        )
        if sheet.st is None and not sheet.hits:
            name = getattr(given, "name", "")
            raise Invalid(f"{name} needs base hits or ST: give ", Option("hits"), ", ", Option("st"), ", or both")
        most = max(sheet.hits.values(), default=0)
        if sheet.st is not None and sheet.hits_per_point is None and most > sheet.st:
            raise Invalid(
                f"base hits of {most} are above ST {sheet.st}, so a minor wound could kill: state the scale with ",
                Option("hits_per_point"),
                f", such as {min(limits.NUMBER, -(-2 * most // sheet.st))}",
            )
        return sheet

    def phrases(self) -> dict[str, str]:
        general = super().phrases()
        return {
            "hits": f"base hits {self._by_location(self.hits)}",
            "st": f"ST {self.st}",
            "dx": f"DX {self.dx}",
            "ma": f"MA {self.ma}",
            "hits_per_point": f"{self.hits_per_point} hits a point",
            "armor": f"armour {self._by_location(self.armor)}",
            "medic_skill": general["medic_skill"],
            "kit": {"none": "no kit", "basic": "a basic kit", "doctor": "a doctor's kit"}[self.kit],
            "npc": general["npc"],
            "berserk": "berserk" if self.berserk else "not berserk",
            "lotus": "on flaming lotus" if self.lotus else "off flaming lotus",
            "mook": general["mook"],
            "hidden": general["hidden"],
            "bloodless": "bloodless" if self.bloodless else "not bloodless",
            "size": f"size {self.size}",
            "supplies": f"supplies for {words.count(self.supplies or 0, 'treatment')}",
        }

    def notable(self) -> list[str]:
        fields = super().notable()
        if self.medic_skill and "kit" not in fields:
            fields.insert(fields.index("medic_skill") + 1, "kit")
        return fields

    def caveat(self, fields: Sequence[str]) -> str:
        lacking = [names.plain(location) for location in self.body if location not in self.hits]
        if not ("hits" in fields and self.hits and lacking):
            return ""
        follows = "counts only against ST" if self.st else "never disables or kills"
        return (
            f"There are no base hits for the {names.listing(lacking)}:"
            f" damage there is never worse than wounded, and {follows}."
        )

    def _by_location(self, numbers: dict[str, int]) -> str:
        each = {names.plain(location): numbers.get(location, 0) for location in self.body}
        usual = max(each.values(), key=list(each.values()).count)
        others = ", ".join(f"{at} {n or 'none'}" for at, n in each.items() if n != usual)
        return others if others and not usual else f"{usual} ({others})" if others else str(usual)


def _by_location(field: str, spec: int | str | None, sheet: Sheet, old: dict[str, int], least: int) -> dict[str, int]:
    """Parse a SPEC such as `23,head=12` and merge it into `old`. A bare number applies to every unnamed location."""
    if spec is None:
        return old
    with blaming(field):
        numbers = _numbers(field, str(spec), sheet, least)
    merged = {location: numbers.get(location, numbers.get("", old.get(location))) for location in sheet.body}
    return {location: number for location, number in merged.items() if number}


def _numbers(field: str, spec: str, sheet: Sheet, least: int) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for part in filter(str.strip, spec.split(",")):
        typed, _, number = (word.strip() for word in part.rpartition("="))
        if not (number.isdecimal() and len(number) < 9 and least <= int(number) <= limits.NUMBER):
            raise Invalid(f"{field}: {part.strip()!r} needs a whole number from {least} to {limits.NUMBER:,}")
        location = typed and names.match_slug(typed, sheet.body, f"a location, in {field}")
        if location in numbers:
            raise Invalid(f"{field}: {location or 'the bare number'} is given twice")
        numbers[location] = int(number)
    return numbers
