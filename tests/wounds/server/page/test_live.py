"""The page is live, or says that it is not; and whose page it is."""

import re
from pathlib import Path

import segno
from playwright.sync_api import expect

from ledger import Campaign, fork
from tests.support import secrets
from tests.support.page import (
    answer,
    click,
    dialog,
    field,
    fill_in,
    notice,
    tile,
    type_line,
)
from tests.support.relay import Relay
from tests.support.server import Server, token_of
from tests.support.table import Table


def test_a_silent_connection_shows_as_stale_and_then_catches_up(far_page, relay, served):
    click(far_page, "Card of Ida")
    relay.stalled = True
    served.given("hit Ida chest 3")
    expect(dialog(far_page)).to_contain_text("This view is stale")
    expect(notice(far_page)).to_contain_text("This view is stale")
    relay.stalled = False
    expect(dialog(far_page)).to_contain_text("17/20")
    expect(notice(far_page)).to_be_empty()


def test_eight_tabs_all_stay_live(visit, address):
    tabs = [visit(address) for _ in range(8)]
    type_line(tabs[-1], "hit Ida chest 3")
    for tab in tabs:
        expect(tile(tab, "Ida")).to_contain_text("ST 17")


def test_a_players_page_stays_one_when_the_server_comes_back_without_tokens(visit, guarded, server, served):
    served.given("add Ghoul --st 9 --hidden")
    with Relay(guarded) as relay:
        link = relay.link(guarded.links["players"])
        tab = visit(link)
        with Server("-c", served.campaign.path, "serve") as unguarded:
            relay.lead_to(unguarded)
            guarded.process.terminate()
            guarded.process.wait()
            served.given("hit Ida la 8 --type cut")
            expect(tile(tab, "Ida")).to_contain_text("arterial")
            pages = [tab, visit(tab.url), visit(link), visit(link, locale="en")]
            for each in pages:
                assert not re.search("Ghoul|Dies in|Next turn", each.locator("body").inner_text())
            type_line(tab, "kill Ida")
            expect(answer(tab)).to_contain_text("not change it")
            for each in pages:
                each.close()


def test_a_link_is_kept_on_the_device_until_it_is_forgotten_and_players_never_borrow_the_referees(visit, guarded):
    referee, player = (visit(guarded.links[role]) for role in ("referee", "players"))
    assert "token" not in referee.url + player.url
    expect(visit(referee.url).get_by_role("button", name="Next turn")).to_be_visible()
    bookmarked = visit(player.url)
    expect(bookmarked.locator("#clock")).to_contain_text("players' view")
    click(bookmarked, "Link")
    click(bookmarked, "Forget it")
    expect(notice(bookmarked)).to_contain_text("needs a link")
    expect(notice(visit(f"{guarded.url}#token={'x' * 43}", opens=False))).to_contain_text("revoked")
    expect(visit(guarded.url).get_by_role("button", name="Next turn")).to_be_visible()


def test_a_revoked_link_says_so(visit, guarded, served):
    page = visit(guarded.links["players"])
    Path(f"{served.campaign.path}.tokens").unlink()
    expect(notice(page)).to_contain_text("This link has been revoked")
    expect(notice(page)).not_to_contain_text("Reconnecting")


def test_the_players_page_shows_no_secret_and_nothing_that_writes_even_after_many_secret_entries(visit, tmp_path):
    with Campaign.create(tmp_path / "game.db", seed=secrets.SEED) as campaign, campaign.transaction():
        secrets.plant(campaign)
        Table(campaign).given(*["note SECRET --secret"] * 130)
    with Server("-c", tmp_path / "game.db", "serve", "--require-token") as guarded:
        page = visit(guarded.links["players"])
        expect(page.locator("#story")).to_contain_text("The orc limps")
        click(page, "Card of Jon")
        expect(dialog(page)).to_contain_text("arterial bleeding")
        text = page.locator("body").inner_text()
        assert (secrets.leaks(text), "Dies in" in text) == ([], False)
        labels = set(page.get_by_role("button").all_inner_texts()) - {"", "✕"}
        assert labels == {"Everyone", "Fights", "Stats", "Rules", "Export", "Link", "History", "Machines"}
        page.close()


def test_the_referee_shows_the_players_link_as_a_qr_code(visit, guarded):
    page = visit(guarded.links["referee"])
    click(page, "Link")
    expect(field(page, "The players' link")).to_have_value(guarded.links["players"])
    field(page, "Where the players reach this page").fill("https://wounds.example/")
    page.keyboard.press("Enter")
    link = f"https://wounds.example/#token={token_of(guarded.links['players'])}"
    expect(field(page, "The players' link")).to_have_value(link)
    drawn = set(re.findall(r"M(\d+) (\d+)", page.get_by_label("QR code").locator("path").get_attribute("d")))
    rows = enumerate(segno.make_qr(link).matrix_iter())
    assert drawn == {(str(x), str(y)) for y, row in rows for x, dark in enumerate(row) if dark}
    assert (
        guarded.client("x", guarded.links["players"])
        .get(page.url.replace("?campaign=", "api/campaigns/") + "/invitation")
        .status_code
        == 403
    )


def test_a_fork_is_told_apart_and_a_download_says_what_it_holds(visit, address, served, folder):
    stem = served.given("session start", "hit Ida chest 2").campaign.path.stem
    fork(served.campaign.path, folder / f"{stem}-what-if.db")
    page = visit(address)
    page.get_by_label("Campaign").select_option(label=f"{stem} ({stem}-what-if)")
    expect(page).to_have_title(f"{stem} ({stem}-what-if) · Wound Ledger")
    click(page, "Export")
    fill_in(page, format="md", session_or_fight="1", character="Ida", **{"for": "players"})
    with page.expect_download() as download:
        click(page, "Download")
    assert download.value.suggested_filename == f"{stem}-what-if-session-1-Ida-for-players.md"
    assert "chest" in download.value.path().read_text("utf-8")


def test_a_kept_link_that_was_revoked_does_not_hide_a_newer_one(visit, guarded):
    page = visit(guarded.links["players"])
    page.evaluate("""() => {
      const [key, [kept]] = [localStorage.key(0), JSON.parse(localStorage.getItem(localStorage.key(0)))];
      localStorage.setItem(key, JSON.stringify([{ ...kept, player: false, token: "x".repeat(43) }, kept]));
    }""")
    expect(visit(guarded.url).locator("#clock")).to_contain_text("players' view")
