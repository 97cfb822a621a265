"""Benchmarks that compare the same operations on a short campaign and on a long one."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import projections
from benchmark.play import PARTY, Played
from benchmark.timing import Measure, seconds, shown
from ledger import Campaign, commands
from ledger.corrections import Amend, Undo
from wounds.play import perform

_MOST_EVENTS_TO_A_SNAPSHOT = 200


def ageing(young: Played, old: Played, scratch: Path, rounds: int) -> Iterator[Measure]:
    """Time the same evening of five characters, staged at the end of each campaign.

    Each call opens the file afresh. Writes include their warnings, the autopsy its chances, and the export is Markdown.
    """
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    old_copy = Path(shutil.copy(old.path, scratch / "old.db"))
    for number in range(rounds):
        # The short campaign is copied each round so that it stays short. Notes vary the distance to its last snapshot.
        young_copy = Path(shutil.copy(young.path, scratch / "young.db"))
        padding = number * _MOST_EVENTS_TO_A_SNAPSHOT // rounds
        for side, path in enumerate((young_copy, old_copy)):
            for work, call in stage_evening(path, f"Guest{number}-", padding).items():
                times[work][side].append(seconds(lambda: _opened(path, call)))  # noqa: B023 (called at once)
    for work, (at_first, at_last) in times.items():
        ratio = median(at_last) / median(at_first)
        told = f"{ratio:.2f}x ({shown(median(at_last))}, against {shown(median(at_first))})"
        yield Measure(
            f"{work}, at {old.events:,} events", f"at most 1.3x the same at {young.events:,}", told, ratio <= 1.3
        )


def stage_evening(path: Path, prefix: str, padding: int = 0) -> dict[str, Callable[[Campaign], object]]:
    """Replace the cast and play a fixed session in which one character dies. Return the operations to time."""
    medic, victim, *others = (f"{prefix}{n}" for n in range(1, PARTY + 1))
    with Campaign.open(path) as campaign, campaign.transaction():
        campaign.execute(commands.Retire(tuple(each.name for each in campaign.state().cast())))
        for _ in range(padding):
            campaign.execute(commands.Note("The road goes on."))
        campaign.execute(commands.StartSession())
        campaign.execute(commands.Add(prefix, hits=12, st=20, dx=12, medic_skill=80, count=PARTY))
        early = campaign.execute(commands.Hit(others[0], "chest", 3, weapon="club")).entry or 0
        for turn in range(9):
            campaign.execute(commands.Hit(others[turn % len(others)], "left-leg", 2, weapon="sword"))
            campaign.execute(commands.Turn())
        campaign.execute(commands.Hit(victim, "left-arm", 9, weapon="sword", by="Orc"))
        campaign.execute(commands.Wait("10m"))
    blow, milder = commands.Hit(medic, "chest", 5, weapon="sword"), commands.Hit(others[0], "chest", 1)
    return {
        "`status`": projections.status,
        "`hit`": lambda campaign: perform(campaign, blow),
        "`undo`": lambda campaign: perform(campaign, Undo()),
        "`status --at`": lambda campaign: projections.status(campaign, at=early + 10),
        "an amend 20 entries back": lambda campaign: perform(campaign, Amend(early, milder)),
        "the autopsy of a recent death": lambda campaign: projections.autopsy(campaign, victim),
        "one session's export": lambda campaign: list(projections.export(campaign, session="last")),
    }


def _opened(path: Path, call: Callable[[Campaign], object]) -> None:
    with Campaign.open(path) as campaign:
        call(campaign)
