"""Campaigns that differ only in secrets give the players the same bytes in every view, export and route."""

from datetime import datetime
from random import Random

import pytest

from ledger import Campaign
from tests.support import twins
from tests.support.server import updates
from wounds.server.reads import READS


class FixedTime(datetime):
    @classmethod
    def now(cls, zone):
        return cls(2000, 1, 1, tzinfo=zone)


def routes(campaign):
    yield from {read.path.format(name=name) + "?" for read in READS for name in twins.NAMES}
    yield from (f"status?at={entry}&" for entry in range(1, campaign.newest() + 1))
    yield from (f"status?time={campaign.state().clock * share // 4}&" for share in range(4))
    for format in ("md", "csv", "html"):
        yield from (f"export?format={format}&{part}" for part in ("", "character=Orc&", "session=0&"))


def lines():
    yield from ("status", "replay", "status --at 6", "status Spy --at 6")
    yield from (f"{view} {name}" for view in ("history", "states", "autopsy") for name in twins.NAMES)


def everything_shown(server, wounds, campaign, for_players):
    api, flag = server.client(campaign.path.stem), f"for_players={for_players}"
    shown = {route: api.get(route + flag).text for route in routes(campaign)}
    for line in lines():
        shown[line] = wounds.attempt(f"-c {campaign.path} {line} {'--for-players' if for_players else ''}")
    with api.stream("GET", f"stream?{flag}", headers={"Last-Event-ID": "0"}) as response:
        for update in updates(response):
            shown[update["entry"]] = update
            if update["entry"] == campaign.newest():
                break
    return shown


@pytest.mark.parametrize("seed", range(4))
def test_twins_look_the_same_to_the_players(server, folder, wounds, monkeypatch, seed):
    monkeypatch.setattr("ledger.campaign.datetime", FixedTime)
    paths = [folder / f"twin{seed}{side}.db" for side in "ab"]
    with Campaign.create(paths[0], name="Twin", seed=1) as one, Campaign.create(paths[1], name="Twin", seed=2) as other:
        twins.play((one, other), Random(seed), 30)
        for each in (one, other):
            twins.give(each, ["note 'The end'"])
        first, second = (everything_shown(server, wounds, each, for_players=True) for each in (one, other))
        assert first == second
        assert "Orc died of" in first["autopsy Orc"].out
        for route in (
            "status",
            "characters/Witch/history",
            "characters/Orc/autopsy",
        ):  # the referee can tell them apart
            assert len({server.client(each.path.stem).get(route).text for each in (one, other)}) == 2
