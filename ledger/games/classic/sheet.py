"""Classic's character sheet, which has base hits, ST or both."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct, structs

from ledger.errors import Invalid, Option
from ledger.games.classic.values import Kit
from ledger.model import by_location, limits, names, words
from ledger.model import sheet as shared


class Sheet(shared.Sheet, frozen=True, gc=False):
    """A character's numbers. `body` gives each location's kind, in body order."""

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
    def ways_to_attend(self) -> list[dict[str, str]]:
        return [{"kit": it} for it in dict.fromkeys([self.kit, "doctor"])]

    @property
    def has_supplies(self) -> bool:
        return self.supplies is not None

    def points(self, damage: int) -> int:
        """Convert damage to points of ST, rounding up (G3)."""
        return -(-damage // (self.hits_per_point or 1))

    def filled(self, given: Struct) -> Self:
        numbers = {
            field: by_location.merged(field, spec, self.body, getattr(self, field), least)
            for field, least in (("hits", 1), ("armor", 0))
            if (spec := getattr(given, field, None)) is not None
        }
        sheet = structs.replace(super().filled(given), **numbers)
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
            "hits": f"base hits {by_location.in_words(self.hits, self.body)}",
            "st": f"ST {self.st}",
            "dx": f"DX {self.dx}",
            "ma": f"MA {self.ma}",
            "hits_per_point": f"{self.hits_per_point} hits a point",
            "armor": f"armour {by_location.in_words(self.armor, self.body)}",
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
        } | self.seat_in_words()

    def notable(self, fields: Iterable[str]) -> list[str]:
        fields = super().notable(fields)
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
