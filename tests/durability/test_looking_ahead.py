"""No forecast runs while the write lock is held."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from ledger import Campaign, commands
from ledger.engine import forecast, memory, risk
from tests.support.damage import is_locked
from wounds import play
from wounds.as_player import perform_as
from wounds.chat import answer
from wounds.server.shelf import Served


@pytest.fixture
def ward(new_table):
    table = new_table(game="brp").given("add Ann --con 8 --siz 12 --player Sam", "add Bo --con 9 --siz 12")
    return table.given("add Doc --con 12 --siz 12 --first-aid 60", "hit Ann chest 6", "hit Bo chest 6")


def at_each_forecast(monkeypatch, act):
    def after_acting(function):
        return lambda *given: (act(), function(*given))[1]

    memory.forget()
    for owner, name in ((forecast, "_fate"), (risk._Search, "run")):
        monkeypatch.setattr(owner, name, after_acting(getattr(owner, name)))


def merging(ward, copy_of):
    other = copy_of(ward).given("wait 1m --medic Doc", "hit Doc chest 6")
    memory.forget()
    play.merge(ward.campaign, other.campaign)


WRITES = {
    "a report": lambda ward, _: ward.account("hit Doc chest 6"),
    "a dry run": lambda ward, _: ward.account("wait 1m --medic Doc", dry_run=True),
    "the library": lambda ward, _: ward.given("wait 1m --medic Doc"),
    "stopping before a death": lambda ward, _: ward.account("wait 1h --medic Doc --stop-before-death"),
    "a correction": lambda ward, _: ward.given("wait 24s").account("amend 7 wait 24s --medic Doc"),
    "an undo": lambda ward, _: ward.account("undo"),
    "run": lambda ward, _: play.perform_all(
        ward.campaign, map(ward.command, ["hit Ann la 1", "wait 12s --medic Doc", "retract 6", "wait 12s --medic Doc"])
    ),
    "the chat": lambda ward, _: answer(ward.campaign, "wait 12s --medic Doc", key="k"),
    "a merge": merging,
}


@pytest.mark.parametrize("write", WRITES)
def test_a_write_looks_ahead_without_the_lock(ward, copy_of, monkeypatch, write):
    locked = []
    at_each_forecast(monkeypatch, lambda: locked.append(is_locked(ward.campaign.path)))
    WRITES[write](ward, copy_of)
    assert locked
    assert not any(locked)


def test_a_players_write_needs_no_forecast(ward, monkeypatch):
    ward.given("edit Doc --player Sam")
    at_each_forecast(monkeypatch, lambda: pytest.fail("players are told of no forecast"))
    assert perform_as(ward.campaign, "Sam", ward.command("first-aid Bo chest --medic Doc")).entry


def test_a_rehearsal_is_decided_again_if_the_log_moves_meanwhile(ward, copy_of, monkeypatch):
    expected = copy_of(ward).given("heal Ann all", "wait 1m --medic Doc").receipt
    waiting = [ward.command("heal Ann all")]

    def interrupt():
        if waiting:
            with Campaign.open(ward.campaign.path) as other:
                other.execute(waiting.pop())

    at_each_forecast(monkeypatch, interrupt)
    assert ward.given("wait 1m --medic Doc").receipt == expected


def test_a_repeated_key_gets_the_warnings_that_came_after_the_commit(ward):
    first, again = (play.perform(ward.campaign, ward.command("hit Doc chest 9"), key="k") for _ in range(2))
    assert first.warnings
    assert again.warnings == first.warnings


def test_the_server_lets_a_note_pass_a_write_that_looks_ahead_but_not_its_repeat(ward, monkeypatch):
    noted, order = Event(), []
    at_each_forecast(monkeypatch, lambda: noted.wait(30))
    blow, served = ward.command("hit Doc chest 9"), Served(ward.campaign.path)

    def hit(campaign):
        order.append(("hit", bool(play.perform(campaign, blow, key="k").warnings)))

    def note(campaign):
        order.append(("note", campaign.execute(commands.Note("aside")).entry))
        noted.set()

    async def together():
        await asyncio.gather(served.write(hit, "k"), served.write(hit, "k"), served.write(note))

    with ThreadPoolExecutor(1) as pool:  # this thread may have a loop already, that of the page's tests
        pool.submit(asyncio.run, together()).result()
    assert order == [("note", 8), ("hit", True), ("hit", True)]


def test_an_answer_does_not_wait_for_another_writer_to_keep_its_risks(ward, monkeypatch, caplog):
    monkeypatch.setattr("ledger.engine.notebook._WORTH_KEEPING", 0)
    monkeypatch.setattr("ledger.storage.waiting.PATIENCE", 3)
    with closing(sqlite3.connect(ward.campaign.path, isolation_level=None)) as other:
        at_each_forecast(monkeypatch, lambda: other.in_transaction or other.execute("BEGIN IMMEDIATE"))
        assert play.perform(ward.campaign, ward.command("hit Doc chest 9")).warnings
        assert (other.in_transaction, caplog.messages) == (True, [])
