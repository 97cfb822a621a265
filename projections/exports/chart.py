"""Damage, ST and blood over time, as the geometry of three small charts."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from ledger import rulebook
from ledger.values.calendar import Calendar
from ledger.values.gametime import Seconds
from projections.vitals import Sample

WIDTH, HEIGHT = 520, 48
_MOST_SAMPLES = 1_000


class Series(NamedTuple):
    """`points` is an SVG polyline, and `floor` the height of the value 0, or of the bottom."""

    name: str
    points: str
    floor: float
    top: str
    bottom: str


class Chart(NamedTuple):
    series: list[Series]
    ticks: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT


def chart(samples: Iterable[Sample], until: Seconds, calendar: Calendar) -> Chart | None:
    """None for one who was never hurt."""
    kept = _thinned(samples)
    if not any(each.damage or each.blood_lost or each.st != kept[0].st for each in kept):
        return None
    if until > kept[-1].at:
        kept.append(structs.replace(kept[-1], at=until))
    # Minutes of bleeding and weeks in bed must both show, so a stretch is as wide as the fourth root of its length.
    places = [0.0]
    for earlier, later in pairwise(kept):
        places.append(places[-1] + (later.at - earlier.at) ** 0.25 + 0.05)
    xs = [round(place / (places[-1] or 1) * WIDTH, 1) for place in places]

    def series(name: str, value: Callable[[Sample], float], low: float, high: float, unit: str = "") -> Series:
        values = [value(each) for each in kept]
        low, high = min(low, *values), max(high, *values)

        def y(number: float) -> float:
            return round((high - number) / (high - low) * HEIGHT, 1)

        points = " ".join(f"{x},{y(number)}" for x, number in zip(xs, values, strict=True))
        return Series(name, points, y(max(low, 0)), f"{high:.0f}{unit}", f"{low:.0f}{unit}")

    drawn = [series("damage", lambda each: each.damage, 0, 1)]
    if kept[-1].st is not None:
        drawn.append(series("ST", lambda each: each.st or 0, 0, 1))
        drawn.append(series("blood", lambda each: 100 - each.blood_lost, 100 - rulebook.LETHAL_BLOOD_LOSS, 100, "%"))
    return Chart(drawn, _ticks(xs, kept, calendar))


def _thinned(samples: Iterable[Sample]) -> list[Sample]:
    """At most so many, in constant memory: of each two neighbours, the worse stays."""
    kept: list[Sample] = []
    group, filled = 1, 0
    for sample in samples:
        if filled:
            kept[-1] = max(kept[-1], sample, key=lambda each: each.damage + each.blood_lost)
        else:
            kept.append(sample)
        filled = (filled + 1) % group
        if len(kept) == _MOST_SAMPLES and not filled:
            pairs = zip(kept[::2], kept[1::2], strict=True)
            kept, group = [max(pair, key=lambda each: each.damage + each.blood_lost) for pair in pairs], group * 2
    return [*kept, sample] if kept and kept[-1] != sample else kept


def _ticks(xs: list[float], samples: list[Sample], calendar: Calendar) -> list[tuple[float, str]]:
    ticks = [(0.0, calendar.format(samples[0].at))]
    for x, sample in zip(xs, samples, strict=True):
        if ticks[-1][0] + 150 <= x <= WIDTH - 150 and calendar.format(sample.at) != ticks[-1][1]:
            ticks.append((x, calendar.format(sample.at)))
    return [*ticks, (WIDTH, calendar.format(samples[-1].at))]
