"""Benchmarks of replay and of a durable write against `eventsourcing` (the peer) and bare decoding (the floor)."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmark.peer import Peer
from benchmark.play import Played, hit
from benchmark.timing import Measure, in_turns, seconds, shown
from ledger import Campaign, commands
from ledger.storage.log import encode

_BLOWS_TO_A_VICTIM = 3


def replay(played: Played, scratch: Path) -> Iterator[Measure]:
    """Time a replay against the peer, and against the floor: bare `sqlite3` and msgspec, which only decode."""
    with (
        Campaign.open(played.path) as campaign,
        closing(Peer(scratch / "peer-replay.db")) as peer,
        closing(sqlite3.connect(scratch / "floor.db")) as floor,
    ):
        happened = (event for passage in campaign.story() for event in passage.step.events)
        while batch := list(islice(happened, 10_000)):
            peer.save(batch)
        with floor:
            floor.execute("CREATE TABLE log (events BLOB)")
            floor.executemany("INSERT INTO log VALUES (?)", ((encode(it.step.events),) for it in campaign.story()))
        if peer.replay().cast() != campaign.replay().cast():
            raise SystemExit("the peer's replay differs from ours, so their times cannot be compared")

        decode = campaign.game.codec.events

        def only_decode() -> None:
            for (stored,) in floor.execute("SELECT events FROM log ORDER BY rowid"):
                decode(stored)

        ours, peers, floors = map(median, in_turns(5, campaign.replay, peer.replay, only_decode))

    def rate(taken: float) -> str:
        return f"{played.events / taken / 1e6:.2f} M"

    work = "full replay, no snapshot"
    told = f"{peers / ours:.2f}x ({rate(ours)} events a second, against {rate(peers)})"
    yield Measure(work, "4x the peer's rate or more", told, peers / ours >= 4)
    told = f"{ours / floors:.2f}x ({shown(ours)}, against {shown(floors)})"
    yield Measure(work, "at most 3x the floor's time", told, ours / floors <= 3)


def durable_hit(scratch: Path, victims: int) -> Iterator[Measure]:
    """Time each durable hit, with its rules and no forecast, and then the peer's save of the same events.

    Both wait for the disk, so a slower disk brings the ratio nearer to 1.
    """
    random, ours, peers = Random(1), [], []
    with Campaign.create(scratch / "hits.db", seed=1) as campaign, closing(Peer(scratch / "peer-hits.db")) as peer:
        campaign.execute(commands.Add("Hero", st=16, count=5))
        for name in (f"Orc{number}" for number in range(victims)):
            campaign.execute(commands.Add(name, hits=12, st=30, dx=12, ma=10, armor=2))
            for _ in range(_BLOWS_TO_A_VICTIM):
                blow = hit(random, name, "Hero1", "2d6-2")
                ours.append(seconds(lambda: campaign.execute(blow)))  # noqa: B023 (called at once)
                made = next(campaign.story(last=1)).step.events
                peers.append(seconds(lambda: peer.save(made)))  # noqa: B023
            campaign.execute(commands.Retire((name,)))
    ratio = median(ours) / median(peers)
    told = f"{ratio:.2f}x ({shown(median(ours))}, against {shown(median(peers))})"
    yield Measure("one durable `hit` through the library", "at most 1.5x the peer's save", told, ratio <= 1.5)
