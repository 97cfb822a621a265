"""One server with campaigns of different games, and the chat in each."""

import jsonschema
import pytest

from ledger import Campaign
from tests.games.test_audit import DEATHS
from tests.support import games
from tests.support.table import Table
from wounds.chat import answer


@pytest.mark.parametrize("game", games.SHIPPED)
def test_the_api_and_its_document_follow_the_campaigns_game(server, folder, game):
    with Campaign.create(folder / f"api-{game}.db", game=game) as campaign:
        lines = [*games.cast(game), *DEATHS[game][0]]
        assert [line for line in lines if answer(campaign, line).refused] == []
    api = server.client(f"api-{game}")
    document, status = api.get("openapi.json").json(), api.get("status").json()

    def fits(value, schema):
        jsonschema.validate(value, {"$ref": f"#/components/schemas/{schema}", "components": document["components"]})

    fits(status, "Status")
    fits(api.get("status?for_players=true").json(), "PlayersStatus")
    fits(care := status["characters"]["Ann"]["advice"][0]["data"][0]["data"], "PostedCommand")
    fits(api.post("commands", json=care).raise_for_status().json(), "Account")
    fits(roster := {"command": "add roster", "text": "Name,CON,SIZ,HP,BOD\nEve,9,9,9,9"}, "PostedCommand")
    assert "Eve joins" in api.post("commands", json=roster).text
    assert api.post("commands", json={"command": "kill", "name": "Bob"}).is_success
    fits(api.get("characters/Bob/autopsy").json(), "Autopsy")
    assert "tourniquet apply" not in str(document)
    assert {"id": f"api-{game}", "game": game}.items() <= next(
        it for it in server.client().get("api/campaigns").json()["campaigns"] if it["id"] == f"api-{game}"
    ).items()


def test_a_check_that_the_table_must_roll_is_given_as_data(server, folder):
    with Campaign.create(folder / "must-roll.db", game="5e") as campaign:
        Table(campaign).given("add Ann --hp 40 --con 14", "effect Ann concentrating", "house-rules players_roll=ask")
    api, blow = server.client("must-roll"), {"command": "hit", "name": "Ann", "damage": 24}
    asked = api.post("commands", json=blow).json()
    assert asked["check"] == {"who": "Ann", "called": "concentration save", "dice": "1d20", "plus": 2, "against": 12}
    assert "no longer concentrating" in api.post("commands", json=blow | {"throw": ["Ann=9"]}).text
