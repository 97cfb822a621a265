"""The example bot, with discord.py as it is, against a stand-in for the service."""

import asyncio
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import discord
import pytest
from aiohttp.test_utils import TestServer as LocalServer

from ledger import Campaign
from tests.support.discord_service import DEFERRED, EPHEMERAL, REFEREE, Discord
from tests.support.pages import ROOT
from wounds import chat


@pytest.fixture
def with_the_bot(tmp_path, monkeypatch):
    async def run(scene):
        service = Discord()
        bot = runpy.run_path(ROOT / "docs/examples/discord_bot.py")["Bot"](tmp_path)
        async with asyncio.timeout(60), LocalServer(service.app) as server, bot:
            monkeypatch.setattr(discord.http.Route, "BASE", str(server.make_url("/api")))
            monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", server.make_url("/gateway"))
            await bot.login("token")
            connected = asyncio.create_task(bot.connect(reconnect=False))
            await bot.wait_until_ready()
            await scene(service)
        await connected

    with ThreadPoolExecutor(1) as pool:  # the browser's event loop may be running in this thread
        yield lambda scene: pool.submit(asyncio.run, run(scene)).result()


async def started(service, game=None, *, roles=(REFEREE,), **more):
    await service.give("campaign", {"game": game} if game else {}, roles=roles, **more)
    return (await service.posted.get()).text


def test_the_referee_starts_a_campaign_in_a_game_that_ships_or_in_that_of_a_file(with_the_bot, tmp_path):
    own = b'language = 2\nextends = "5e"\nname = "ours"\n'

    async def scene(service):
        offered = [choice["value"] for choice in service.commands[0]["options"][0]["choices"]]
        assert {"classic", "5e", "5e-2024", "brp"} <= set(offered)
        assert "Only someone with the role" in await started(service, "5e", roles=())
        assert "Choose a game" in await started(service)
        assert "nonsense" in await started(service, file=own + b"nonsense = 1")
        assert "has begun, in 5e-2024" in await started(service, "5e-2024")
        assert "already" in await started(service, "brp")
        assert "has begun, in ours" in await started(service, file=b"\xef\xbb\xbf" + own, channel=21)

    with_the_bot(scene)
    with Campaign.open(tmp_path / "20.db") as shipped, Campaign.open(tmp_path / "21.db") as written:
        assert (shipped.game.name, written.game.name) == ("5e-2024", "ours")


def test_a_channel_plays_its_own_campaign_and_only_the_referee_hears_secrets(with_the_bot, tmp_path):
    async def scene(service):
        async def answers(line, count, **who):
            await service.type(line, **who)
            return [await service.posted.get() for _ in range(count)]

        assert [command["name"] for command in service.commands] == ["campaign", "wounds"]
        assert "no campaign yet" in (await answers("status", 1, roles=[REFEREE]))[0].text
        await started(service, "classic")
        await answers("add Ann --st 12", 2, roles=[REFEREE])
        assert (await answers("add Ghoul --st 9 --hidden", 1, roles=[REFEREE]))[0].private
        for _ in range(2):  # delivered twice
            own, heard = await answers("hit Ann la 9 --type cut --by Ghoul", 2, roles=[REFEREE], id=77)
            assert (own.private, "Ann will die" in own.text, own.mentions) == (True, True, {"parse": []})
            assert (heard.private, "arterial" in heard.text) == (False, True)
            assert ("Ghoul" in heard.text, "will die" in heard.text) == (False, False)
        (status,) = await answers("status", 1)
        assert (status.private, "Ann" in status.text, "Ghoul" in status.text) == (False, True, False)
        assert "plays no character" in (await answers("note hello", 1))[0].text
        await answers("edit Ann --player ledger", 2, roles=[REFEREE])  # the stand-in's user name
        assert "is for the referee" in (await answers("miracle Ann", 1))[0].text
        assert "hello" in (await answers("note hello", 1))[0].text
        assert "no campaign yet" in (await answers("status", 1, roles=[REFEREE], channel=21))[0].text

    with_the_bot(scene)
    with Campaign.open(tmp_path / "20.db") as campaign:
        assert (campaign.newest(), campaign.character("Ann").st) == (6, 3)


def test_a_slow_answer_is_deferred_and_holds_up_no_other(with_the_bot, monkeypatch):
    finish, answer = threading.Event(), chat.answer

    def slowly(path, line, **how):
        assert line != "log" or finish.wait(30)
        return answer(path, line, **how)

    async def scene(service):
        await started(service, "classic")
        await service.type("log", roles=[REFEREE])
        await service.type("status", roles=[REFEREE])
        assert "Nobody is in play" in (await service.posted.get()).text
        assert service.callbacks == [(DEFERRED, EPHEMERAL)] * 3
        finish.set()
        assert "init" in (await service.posted.get()).text

    monkeypatch.setattr(chat, "answer", slowly)
    with_the_bot(scene)


def test_each_part_of_a_long_answer_is_as_private_as_the_first_and_a_failure_is_answered(with_the_bot, monkeypatch):
    def answer(path, line, *, player, **how):
        if line == "fail":
            raise OSError("the disk is full")
        return SimpleNamespace(messages=["one", "two"], announcement=["heard"])

    async def scene(service):
        async def posted(count):
            return [(await service.posted.get())[:2] for _ in range(count)]

        await started(service, "classic")
        await service.type("log", roles=[REFEREE])
        assert await posted(3) == [("one", True), ("two", True), ("heard", False)]
        await service.type("log")
        assert await posted(2) == [("one", False), ("two", False)]
        await service.type("fail", roles=[REFEREE])
        ((text, private),) = await posted(1)
        assert (text.startswith("That failed"), private) == (True, True)

    monkeypatch.setattr(chat, "answer", answer)
    with_the_bot(scene)
