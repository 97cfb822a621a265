"""The geometry of the small charts that show a character's numbers over time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from ledger.model.calendar import Calendar
from ledger.model.description import Plot, Sample
from ledger.model.gametime import Seconds

WIDTH, HEIGHT = 520, 48
_LABEL = WIDTH / 4  # the least room for a time
_MOST_SAMPLES = 1_000


class Series(NamedTuple):
    """One line of a chart. `points` is an SVG polyline, and `floor` is the y of the value 0, or of the bottom edge."""

    name: str
    points: str
    floor: float
    top: str
    bottom: str


class Chart(NamedTuple):
    """`ticks` are the labels of the time axis, each with its width. `grid` is an SVG path of their lines."""

    series: list[Series]
    ticks: list[tuple[float, str]]
    grid: str
    width: int = WIDTH
    height: int = HEIGHT


def chart(plots: Sequence[Plot], samples: Sequence[Sample], until: Seconds, calendar: Calendar) -> Chart | None:
    """Lay out a chart of the samples, or return None if the character was never hurt."""
    kept = _thinned(plots, samples) if len(samples) >= _MOST_SAMPLES else list(samples)
    if not any(plot.shown(each) != plot.shown(kept[0]) for plot in plots for each in kept) and not _hurt(plots, kept):
        return None
    if until > kept[-1].at:
        kept.append(structs.replace(kept[-1], at=until))
    # Minutes of bleeding and weeks in bed must both show, so an interval's width is the fourth root of its length.
    places = [0.0]
    for earlier, later in pairwise(kept):
        places.append(places[-1] + (later.at - earlier.at) ** 0.25 + 0.05)
    xs = [round(place / (places[-1] or 1) * WIDTH, 1) for place in places]

    def series(plot: Plot) -> Series:
        values = [plot.shown(each) for each in kept]
        low, high = min(plot.low, *values), max(plot.high, *values)

        def y(number: float) -> float:
            return round((high - number) / (high - low) * HEIGHT, 1)

        points = " ".join(f"{x},{y(number)}" for x, number in zip(xs, values, strict=True))
        return Series(plot.label, points, y(max(low, 0)), f"{high:.0f}{plot.unit}", f"{low:.0f}{plot.unit}")

    marked = _ticks(xs, kept, calendar)
    # Each label starts at its line, but for the last, which ends at its own and so shares the room of the one before.
    *starts, last = (x for x, _ in marked)
    widths = [round(end - start, 1) for start, end in pairwise([*starts, (starts[-1] + last) / 2, last])]
    ticks = [(width, label) for width, (_, label) in zip(widths, marked, strict=True)]
    return Chart([series(plot) for plot in plots], ticks, "".join(f"M{x} 0V{HEIGHT}" for x, _ in marked))


def _hurt(plots: Sequence[Plot], samples: Sequence[Sample]) -> bool:
    return bool(samples) and any(plot.harm and getattr(samples[0], plot.key) for plot in plots)


def _thinned(plots: Sequence[Plot], samples: Sequence[Sample]) -> list[Sample]:
    """Keep the worst of each few neighbours, and the first and the last, so that about `_MOST_SAMPLES` are left."""

    def harm(sample: Sample) -> float:
        return sum([(getattr(sample, plot.key, 0) or 0) * (1 if plot.harm else -1) for plot in plots])

    few, between = len(samples) // _MOST_SAMPLES + 1, samples[1:-1]
    worst = (max(between[start : start + few], key=harm) for start in range(0, len(between), few))
    return [samples[0], *worst, samples[-1]]


def _ticks(xs: list[float], samples: list[Sample], calendar: Calendar) -> list[tuple[float, str]]:
    ticks = [(0.0, calendar.format(samples[0].at))]
    for x, sample in zip(xs, samples, strict=True):
        if ticks[-1][0] + _LABEL <= x <= WIDTH - 2 * _LABEL and calendar.format(sample.at) != ticks[-1][1]:
            ticks.append((x, calendar.format(sample.at)))
    return [*ticks, (WIDTH, calendar.format(samples[-1].at))]
