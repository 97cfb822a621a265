"""A character who moves to another campaign, or comes back from retirement."""

from pathlib import Path
from random import Random

import pytest

import ledger
import projections
from ledger.model.commands import Arrive
from tests.support import games, random_play
from tests.support.random_play import attempt


def sheet(table, name):
    return b"".join(projections.export(table.campaign, "sheet", character=name)).decode()


def outlook(table, name):
    shown, clock = table.status(name), table.clock
    doom = shown["doom"] and (shown["doom"]["cause"], shown["doom"]["at"] - clock)
    gauges = [(it["name"], it["value"]) for it in shown["gauges"]]
    return doom, gauges, shown["conditions"], {name: it["state"] for name, it in shown["locations"].items()}


@pytest.mark.parametrize("game", ["classic", *games.SHIPPED])
def test_whatever_ails_them_goes_on_as_it_would_have(new_table, game):
    random, rules = Random(game), "house-rules dice=low"
    table = new_table(game=game).given(*(random_play.CAST if game == "classic" else games.cast(game)), rules)
    if game == "red":  # or the low dice would have Doc try and fail on each turn of a week
        table.given("edit Doc --first-aid 25")
    for number in range(8):
        for _ in range(12):
            line = (
                random_play.story_line(random) if game == "classic" else games.story_line(random, table.campaign.game)
            )
            attempt(table, "turn" if line.startswith("house-rules") else line)
        attempt(table, "miracle Ann"), attempt(table, "hit Ann 6")
        if table.campaign.character("Ann").death:
            continue
        other = new_table(game=game).given(rules, f"wait {number * 40 + 1}h", Arrive(sheet(table, "Ann")))
        for span in ("turn 3", "wait 2h", "rest 3d"):
            assert outlook(other, "Ann") == outlook(table, "Ann"), span
            table.given(span), other.given(span)
        if other.campaign.character("Ann").death:
            assert "that they arrived with" in projections.autopsy(other.campaign, "Ann").summary
        assert ledger.verify(other.campaign.path).faults == ()
        assert b"Ann" in b"".join(projections.export(other.campaign, "html"))


def test_at_the_command_line_with_each_refusal(wounds):
    wounds("init", "add Ann --st 12", "hit Ann la 9 --type cut", "wait 1m", "export --character Ann -o ann.json")
    wounds.fails("add --from ann.json", "add NAME --from FILE")
    assert "Twin will die of blood loss in 6m 9s" in wounds("wait 1m", "add Twin --from ann.json")
    wounds("-c fifth.db init --game 5e")
    wounds.fails("-c fifth.db add --from ann.json", "from a campaign of classic")
    Path("ann.json").write_text(Path("ann.json").read_text().replace('"st": 12', '"st": 99'))
    wounds.fails("add Cheat --from ann.json", "has been changed")
    wounds.fails("export --format sheet --character Ann --for-players", "is the referee's")
    wounds("kill Ann")
    wounds.fails("export --format sheet --character Ann", "Ann is dead")


def test_the_retired_return_with_their_timers_where_they_stood(table):
    table.given("add Ann --st 12", "add Orc --st 9", "hit Ann la 9 --type cut", "kill Orc", "retire Ann Orc", "wait 1d")
    table.given("session start", "return Ann", "return Orc").refuses("return Ann", "has not retired")
    table.then("Ann", doom={"cause": "blood-loss", "at": 86400 + 429}).then("Orc", alive=False).given("wait 1h")
    assert projections.autopsy(table.campaign, "Ann").origin.entry == 4
    for format in ("html", "digest"):
        assert b"Ann returns" in b"".join(projections.export(table.campaign, format, session=1))
