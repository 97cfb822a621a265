"""A page on another origin, and the route that takes a line."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from ledger import Campaign, Invalid
from tests.support.fight import FIGHT
from tests.support.pages import ROOT
from tests.support.server import Server, token_of
from wounds.server.origins import origin


@pytest.fixture
def tabletop(tmp_path):
    """The origin of a site with one empty page."""
    (site := tmp_path / "site").mkdir()
    (site / "index.html").write_text("<!doctype html><title>Tabletop</title><body>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def allowing(tmp_path, tabletop):
    Campaign.create(tmp_path / "campaign.db", seed=1).close()
    origins = ["--allow-origin", tabletop, "--allow-origin", "HTTPS://VTT.example:443/game"]
    with Server("-c", tmp_path / "campaign.db", "serve", *origins) as server:
        yield server


def run_macro(page, server, line):
    macro = (ROOT / "docs/examples/macro.js").read_text()
    macro = macro.replace("http://127.0.0.1:8377/", server.url)
    macro = macro.replace("what follows #token= in the referee's link", token_of(server.links["referee"]))
    page.evaluate("() => { window.prompt = () => { throw new Error('as in the desktop app of Foundry') } }")
    page.evaluate(f"() => {{ {macro} }}")
    expect(page.get_by_label("wounds")).to_be_focused()
    page.get_by_label("wounds").fill(line)
    page.keyboard.press("Enter")
    answer = page.locator("dialog:not(:has(form))")
    shown = answer.text_content()
    answer.click()
    expect(page.locator("dialog")).to_have_count(0)
    return shown


def test_the_macro_plays_a_fight_a_death_and_its_rescue_from_an_allowed_origin_only(browser, allowing, tabletop):
    with browser.new_page() as page:
        page.goto(tabletop)
        for line, expected in FIGHT:
            assert expected in run_macro(page, allowing, line), line
        asked = [f"{allowing.url}api/campaigns/campaign/status", token_of(allowing.links["players"])]
        read = (
            "([url, it]) => fetch(url, {headers: {Authorization: `Bearer ${it}`}}).then((r) => r.headers.get('ETag'))"
        )
        newest = page.evaluate(read, asked)
        page.goto(tabletop.replace("127.0.0.1", "localhost"))
        assert "No answer" in run_macro(page, allowing, "kill Ann")
    assert allowing.client("campaign", allowing.links["referee"]).get("status").headers["etag"] == newest
    assert newest.strip('"').split("-")[0] == "10"


def test_a_preflight_is_answered_for_just_the_origins_named(allowing):
    api = allowing.client("campaign")

    def preflight(sent):
        answer = api.options("commands", headers={"Origin": sent, "Access-Control-Request-Method": "POST"})
        return answer.status_code, answer.headers.get("access-control-allow-origin")

    assert preflight("https://vtt.example") == (204, "https://vtt.example")
    for other in ("http://vtt.example", "https://vtt.example.org", "https://vtt.example:8443", "null"):
        assert preflight(other) == (403, None)


def test_allowing_an_origin_turns_tokens_on_and_its_page_can_read_the_refusal(allowing):
    answer = allowing.client("campaign").get("status", headers={"Origin": "https://vtt.example"})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (401, "https://vtt.example")


@pytest.mark.parametrize("typed", ["*", "null", "vtt.example", "localhost:30000", "https://*.example", "http://a:b"])
def test_what_is_no_origin_is_refused(typed):
    with pytest.raises(Invalid, match="is not an origin"):
        origin(typed)


def test_a_players_token_gives_a_line_only_the_players_view_and_no_pen(allowing):
    referee, player = (allowing.client("campaign", allowing.links[role]) for role in ("referee", "players"))
    for _ in range(2):
        added = referee.post("chat", json={"line": "add Ghoul --st 9 --hidden"}, headers={"Idempotency-Key": "a"})
        assert (added.json()["entry"], added.json()["announcement"]) == (2, [])
    refused = player.post("chat", json={"line": "note x", "may_write": True}).json()
    assert (refused["refused"], refused["entry"]) == (True, None)
    assert "Ghoul" in referee.post("chat", json={"line": "status"}).text
    assert "Ghoul" not in player.post("chat", json={"line": "status", "for_players": False}).text
    assert referee.post("chat?dry_run=true", json={"line": "note x"}).status_code == 400
    assert referee.post("chat", json={"text": "status"}).status_code == 400
