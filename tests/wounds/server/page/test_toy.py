"""The page draws a game that it has never heard of, beside classic."""

import re
import socket
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect

from ledger import Campaign
from tests.games import toy
from tests.support.page import answer, click, close, dialog, record, strike, tile
from tests.support.table import Table
from wounds.server.app import create_app
from wounds.server.conditional import Conditional
from wounds.server.guard import Guard
from wounds.server.service import Service
from wounds.server.shelf import Shelf


@pytest.fixture
def url(tmp_path):
    """Serve both games from a thread, since the toy is installed only in this process."""
    with Campaign.create(tmp_path / "toy.db", game="toy") as campaign:
        for command in (toy.Add("Ann"), toy.Add("Ghost", npc=True), toy.Scare("Ann", 2)):
            campaign.execute(command)
    with Campaign.create(tmp_path / "classic.db") as campaign:
        Table(campaign).given("add Ida --st 20")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        service = Service(Shelf(tmp_path, tmp_path / "toy.db"), None, f"http://{host}/", lambda: server.should_exit)
        app = Guard(Conditional(create_app(service)), {host})
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", log_config=None))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://{host}/"
        server.should_exit = True
        thread.join()


def test_the_toy_is_played_to_a_death_and_back_beside_classic(visit, url):
    page = visit(f"{url}?campaign=toy")
    expect(tile(page, "Ann")).to_have_text("Annnerve 3/5")
    click(page, "Card of Ann")
    expect(dialog(page)).to_contain_text("Nerve3/5")
    click(page, "More…")
    record(page, "Scare", fright=3, by="Ghost")
    expect(dialog(page)).to_contain_text("† Died")
    click(page, "Autopsy")
    expect(dialog(page).locator(".chart")).to_have_text(re.compile(r"^Nerve\d to 0$"))
    expect(dialog(page).locator(".chart polyline")).to_have_attribute("points", re.compile(r"^[\d., ]+$"))
    close(page)
    close(page)
    expect(tile(page, "Ann")).to_contain_text("† Died of fright")
    click(page, re.compile("^Undo scare Ann 3"))
    expect(tile(page, "Ann")).to_contain_text("nerve 3/5")

    page.get_by_label("Campaign").select_option("classic")
    strike(page, ["Ida"], 3, "chest")
    expect(answer(page)).to_contain_text("Recorded as entry 3")
    expect(tile(page, "Ida")).to_contain_text("ST 17/20")


def test_only_the_toys_own_commands_are_offered(visit, url):
    page = visit(f"{url}?campaign=toy")
    expect(page.locator("#strike")).to_be_hidden()
    expect(page.get_by_role("checkbox")).to_have_count(0)
    expect(page.get_by_label("Command line")).to_have_attribute("placeholder", "add Ann --nerve 5, or help")
    click(page, "Add")
    expect(dialog(page).locator(".tabs button")).to_have_text(["Add"])
    picker = page.get_by_label("Command", exact=True)
    for command in picker.locator("option").all_text_contents():
        picker.select_option(command)
    picker.select_option("add")
    record(page, name="Bob", nerve=2)
    expect(tile(page, "Bob")).to_contain_text("nerve 2/2")
    click(page, "Rules")
    expect(dialog(page)).to_contain_text("N1 Nerve")
    expect(page.get_by_role("button", name="Use a preset…")).to_have_count(0)
    close(page)
    click(page, "Correct entry 4")
    click(page, "Insert…")
    expect(dialog(page)).to_contain_text("Insert after entry 4")


def test_players_see_the_partys_nerve_and_not_an_npcs(visit, url):
    page = visit(f"{url}?campaign=toy&view=players")
    expect(tile(page, "Ann")).to_contain_text("nerve 3/5")
    click(page, "Card of Ghost")
    expect(dialog(page)).to_contain_text("NPC")
    expect(dialog(page)).not_to_contain_text("Nerve")
