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
    for format in ("md", "csv", "html", "digest"):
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
    monkeypatch.setattr("ledger.timeline.appending.datetime", FixedTime)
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


def hidden_story(name, wound):
    return [
        "add Ann --st 20", "add Bob --hits 15", "add Orc --st 9 --npc",
        f"add {name} --st {20 + wound} --medic-skill 50 --hidden",
        "session start", f"hit Ann la 9 --type cut --by {name.lower()}",
        f"""hit Orc head 1 --by "the {name}'s dog\"""",
        f"tourniquet apply Ann la --medic {name}", f"hit {name} chest {wound} --by Bob",
        f"""hit Bob chest 0 --weapon "{name}'s staff" --type club --by {name[:2]}""",
        f"note watching --about {name}",
        f"heal Ann la 1 --by {name}", "hit Bob head 1", f"treat Bob --medic {name} --roll 1",
        f"wait 1m --medic {name}",
        f"rename {name} {name}ling", f"{'kill' if wound > 5 else 'retire'} {name}ling", "wait 3h", "note 'The end'",
    ]  # fmt: skip


def test_players_cannot_tell_one_hidden_npc_from_another(server, folder, wounds, monkeypatch):
    monkeypatch.setattr("ledger.timeline.appending.datetime", FixedTime)
    shown = []
    for name, wound in (("Witch", 3), ("Spy", 9)):
        with Campaign.create(folder / f"hidden{wound}.db", name="Twin", seed=1) as campaign:
            twins.give(campaign, hidden_story(name, wound))
            shown.append(everything_shown(server, wounds, campaign, for_players=True))
    assert shown[0] == shown[1]
    assert "Someone puts a tourniquet" in shown[0]["history Ann"].out
    assert "someone's cut" in shown[0]["autopsy Ann"].out
    assert "is not a character" in shown[0]["history Witch"].err
    told = wounds(f"-c {campaign.path} reveal Spyling", f"-c {campaign.path} history Ann --for-players")
    assert "Spyling puts a tourniquet" in told
