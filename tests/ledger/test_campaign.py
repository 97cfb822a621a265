import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec import Struct, structs

import ledger
import projections
from ledger import BadFile, Campaign, Invalid, KeyReused, LedgerError, NotFound, Stale, World, fork, verify
from ledger.commands import Add, Edit, Hit, SetHouseRules
from ledger.corrections import Amend
from ledger.engine.gate import checked


@pytest.fixture
def campaign(table):
    return table.given("add Ida --hits 1000").campaign


def damage(campaign):
    return campaign.character("Ida").locations["chest"].damage


def test_a_repeated_key_gives_the_first_receipt_and_writes_nothing_even_after_reopening(campaign):
    first = campaign.execute(Hit("Ida", "chest", "3d6"), key="message-1")
    with Campaign.open(campaign.path) as again:
        second = again.execute(Hit("Ida", "chest", "3d6"), key="message-1")
        with pytest.raises(KeyReused, match="entry 3"):
            again.execute(Hit("Ida", "chest", 1), key="message-1")
    assert (second.entry, second.events, second.repeated, campaign.newest()) == (3, first.events, True, 3)


def test_a_write_on_a_stale_view_is_refused(campaign):
    campaign.execute(Hit("Ida", "chest", 1), if_newest=2)
    with pytest.raises(Stale, match="3, not 2"):
        campaign.execute(Hit("Ida", "chest", 1), if_newest=2)
    assert damage(campaign) == 1


def test_a_transaction_is_kept_whole_or_not_at_all(campaign):
    with pytest.raises(NotFound), campaign.transaction():
        campaign.execute(Hit("Ida", "chest", 5))
        assert damage(campaign) == 5
        campaign.execute(Hit("Nobody", "chest", 5))
    assert (campaign.newest(), damage(campaign)) == (2, 0)


def test_a_dry_run_leaves_no_trace_in_the_next_write(campaign):
    assert campaign.execute(Hit("Ida", "chest", 5), dry_run=True).entry is None
    assert (campaign.execute(Hit("Ida", "chest", 1)).entry, damage(campaign)) == (3, 1)


def test_two_open_campaigns_see_each_others_writes(campaign):
    with Campaign.open(campaign.path) as other:
        for each in (campaign, other, campaign):
            each.execute(Hit("Ida", "chest", 1))
        other.undo()
        assert (damage(campaign), damage(other)) == (2, 2)


def test_threads_may_share_one(campaign):
    with ThreadPoolExecutor(8) as pool:
        entries = list(pool.map(lambda _: campaign.execute(Hit("Ida", "chest", 1)).entry, range(80)))
    assert (sorted(entries), damage(campaign), verify(campaign.path).faults) == (list(range(3, 83)), 80, ())


def vandalize(thing):
    """Empty all that can be reached and changed."""
    if isinstance(thing, World):
        parts = [thing.rules, thing.playing, thing.cast()]
    elif isinstance(thing, Struct):
        parts = structs.astuple(thing)
    else:
        parts = list(thing.values() if isinstance(thing, dict) else thing if isinstance(thing, list | tuple) else ())
    for part in parts:
        vandalize(part)
    if isinstance(thing, dict | list):
        thing.clear()


READS = {
    "state": lambda it: it.state(),
    "character": lambda it: it.character("Ann"),
    "state at the present time": lambda it: it.state(time=0),
    "state before": lambda it: it.state_before(it.newest()),
    "replay": lambda it: it.replay(),
    "story": lambda it: list(it.story()),
    "entries": lambda it: list(it.entries()),
    "what if": lambda it: it.what_if(3).world,
    "status": projections.status,
    "a receipt with a sheet": lambda it: it.execute(Edit("Ann", dx=9)),
    "a receipt with the house rules": lambda it: it.execute(SetHouseRules({"dice": "low"})),
    "the receipt of a correction": lambda it: it.amend(3, Add("Ann", st=20, armor=2, dx=9)),
}


@pytest.mark.parametrize("read", READS.values(), ids=READS)
def test_whatever_is_read_is_a_copy_all_the_way_down(table, campaign, read):
    table.given("add Ann --st 20 --armor 2", "hit Ann chest 3")
    vandalize(read(campaign))
    table.when("hit Ann chest 5 --weapon sword").then("Ann.chest", damage=4, bleeding="capillary")
    assert campaign.state().cast() == campaign.replay().cast()


@pytest.mark.parametrize("since", [[], ["undo"], ["undo", "redo"], ["retract 3"], ["undo 3", "turn"]])
def test_a_repeated_correction_gives_its_first_receipt_whole(table, campaign, new_table, tmp_path, since):
    table.given("hit Ida chest 1", "hit Ida chest 2")
    amend = Amend(3, Hit("Ida", "chest", 7))
    first = campaign.execute(amend, key="fix")
    assert [[step.events[0].damage for step in steps] for steps in (first.removed, first.added)] == [[1, 3], [7, 9]]
    fork(table.given(*since).campaign.path, tmp_path / "fork.db")
    for each in (campaign, new_table(tmp_path / "fork.db").campaign):
        assert each.execute(amend, key="fix") == structs.replace(first, repeated=True)


@pytest.mark.parametrize(
    "command", [Hit("Ida", "chest", -1), Hit("Ida", "chest", 2**70), Hit("Ida", None, 1), Add("\ud800", st=9), "turn"]
)
def test_a_command_built_in_python_is_held_to_the_same_limits(campaign, command):
    with pytest.raises(Invalid):
        campaign.execute(command)


def test_creating_never_overwrites_and_opening_never_creates(campaign, tmp_path):
    with pytest.raises(BadFile, match="already exists"):
        Campaign.create(campaign.path)
    with pytest.raises(BadFile, match="no campaign file"):
        Campaign.open(tmp_path / "missing.db")
    assert (campaign.newest(), (tmp_path / "missing.db").exists()) == (2, False)


def test_a_closed_campaign_says_so(campaign):
    campaign.close()
    with pytest.raises(LedgerError, match="closed"):
        campaign.newest()


def test_the_past_can_be_changed_by_method(table):
    campaign = table.given("add Ida --st 20", "session start", "hit Ida head 1", "turn").campaign
    campaign.amend(4, Hit("Ida", "head", 2))
    campaign.insert(Hit("Ida", "chest", 3), entry=4)
    table.then("Ida", st=15)
    campaign.retract(4)
    table.then("Ida", st=17)
    campaign.undo(last_session=True)
    table.then("Ida", st=20)
    campaign.redo()
    table.then("Ida", st=17)


def test_a_command_that_was_read_is_not_checked_again_and_one_that_was_built_is(table):
    game, fields = table.campaign.game, {"command": "add", "name": "Ann", "st": 1}
    read = ledger.read_command(fields)
    assert checked(game, read) is read
    with pytest.raises(ledger.Invalid, match="st must be a whole number"):
        checked(game, ledger.commands.Add("Ann", st=True))  # which Python takes as equal to it


def test_a_keys_receipt_is_found_without_a_write(table):
    first = table.campaign.execute(ledger.commands.Add("Ann", st=9), key="a", request=b"one")
    assert table.campaign.receipt_for("a", b"one").events == first.events
    assert table.campaign.receipt_for("b", b"one") is None
    with pytest.raises(ledger.KeyReused):
        table.campaign.receipt_for("a", b"another")


def test_a_key_that_an_earlier_release_stored_with_a_correction_still_matches(new_table):
    """The digest is of the correction as it is stored, with the game's command wrapped."""
    campaign = new_table(game="5e").given("add Ann --hp 10", "hit Ann 3").campaign
    campaign.execute(Amend(3, campaign.game.commands["hit"](name="Ann", damage=2)), key="fix")
    with closing(sqlite3.connect(campaign.path)) as file:
        assert file.execute("select request from entries where key = 'fix'").fetchone() == (
            "865c611f56e79d52977a6ab66ddb38adf8eb4664fbc6413a0566530bcab4b960",
        )
