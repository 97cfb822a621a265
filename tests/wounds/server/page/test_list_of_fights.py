"""The list of fights, and choosing one in the statistics and the export."""

from playwright.sync_api import expect

from tests.support.page import click, close, dialog, field


def test_a_fight_is_replayed_counted_exported_and_undone_from_the_list(page, served):
    served.given("add Orc --st 9 --npc", "fight Ida=3 Orc=1 --title Gate", "next", "hit Ida chest 3 --by Orc")
    served.given("fight --end", "fight Doc=3", "hit Doc chest 2")
    expect(page.get_by_role("button", name="Undo hit Doc")).to_be_visible()
    click(page, "Fights")
    gate = page.get_by_role("region", name="Fight 1: Gate")
    expect(gate).to_contain_text("Ida against Orc.")
    click(gate, "Replay")
    expect(dialog(page)).to_contain_text("Ida's chest")
    expect(dialog(page)).not_to_contain_text("Doc")
    close(page)
    click(gate, "Stats")
    expect(dialog(page).get_by_label("Damage taken: Ida")).to_be_visible()
    expect(dialog(page)).not_to_contain_text("Damage taken: Doc")
    expect(field(page, "Session or fight")).to_have_value("fight 1")
    close(page)
    click(gate, "Export")
    with page.expect_download() as saved:
        click(page, "Download")
    assert saved.value.suggested_filename.endswith("-fight-1.html")
    expect(page.get_by_role("dialog")).to_have_count(1)
    click(page, "Undo this fight…")
    click(dialog(page), "Apply")
    expect(page.get_by_role("button", name="Start a fight")).to_be_visible()
    assert len(served.campaign.fight_numbers()) == 1


def test_the_api_lists_the_fights_and_keeps_a_view_to_one(api, served):
    served.given("fight Ida=3", "hit Ida chest 3", "fight --end", "hit Doc chest 2")
    assert [it["who"] for it in api.get("fights").json()["fights"]] == ["Ida fought."]
    for route in ("replay", "log"):
        assert [it["entry"] for it in api.get(route, params={"fight": "last"}).json()["entries"]] == [4, 5, 6]
