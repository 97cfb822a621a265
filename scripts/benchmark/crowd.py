"""A benchmark of many HTTP clients writing at once to a real server on loopback."""

import json
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

from benchmark.processes import WOUNDS
from benchmark.timing import Measure, shown
from ledger import Campaign, commands, events

_CLIENTS, _TARGETS = 50, 5


def crowd(scratch: Path, hits_each: int) -> Iterator[Measure]:
    """Have threads on this machine post hits to one campaign, and then count the damage in its file."""
    path = scratch / "crowd.db"
    with Campaign.create(path, seed=1) as campaign:
        campaign.execute(commands.Add("Target", hits=10_000, count=_TARGETS))
    with subprocess.Popen(
        [*WOUNDS, "-c", str(path), "serve", "--port", "0", "--json"], stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        try:
            client = partial(_client, urlsplit(json.loads(server.stdout.readline())["url"]).netloc)
            client(0, hits=1)  # returns once the server is up
            start = time.perf_counter()
            with ThreadPoolExecutor(_CLIENTS) as pool:
                waits = [wait for each in pool.map(partial(client, hits=hits_each), range(_CLIENTS)) for wait in each]
            taken = time.perf_counter() - start
        finally:
            server.terminate()
    with Campaign.open(path) as campaign:
        happened = (event for passage in campaign.story() for event in passage.step.events)
        landed = sum(it.damage - it.before for it in happened if isinstance(it, events.Hit)) - 1
    errors, lost = _CLIENTS * hits_each - len(waits), len(waits) - landed
    p99 = quantiles(waits, n=100)[-1]
    told = f"{errors} errors, {lost} lost; {len(waits) / taken:.0f} hits a second, p99 {shown(p99)}"
    yield Measure(f"HTTP, {_CLIENTS} clients at once", "no error, no lost entry", told, errors == lost == 0)


def _client(address: str, number: int, hits: int) -> list[float]:
    """Post hits over one connection, and return the latency of each one that succeeded."""
    body = json.dumps({"command": "hit", "name": f"Target{number % _TARGETS + 1}", "location": "chest", "damage": 1})
    waits = []
    with closing(HTTPConnection(address, timeout=60)) as connection:
        for _ in range(hits):
            start = time.perf_counter()
            try:
                connection.request("POST", "/api/campaigns/crowd/commands", body, {"Content-Type": "application/json"})
                (response := connection.getresponse()).read()
            except (OSError, HTTPException):
                connection.close()
                continue
            if response.status == 200:
                waits.append(time.perf_counter() - start)
    return waits
