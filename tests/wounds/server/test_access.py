import stat
from contextlib import ExitStack

import pytest

from ledger import Campaign
from tests.support import secrets
from tests.support.server import Server, token_of, updates
from wounds.server.problems import Denied
from wounds.server.reads import READS
from wounds.server.service import ALLOWANCES, Service
from wounds.server.shelf import Shelf

TURN = {"command": "turn"}


class TestWithoutTokens:
    @pytest.mark.parametrize(
        ("headers", "status"),
        [
            ({"Host": "elsewhere.example"}, 403),
            ({"Origin": "http://elsewhere.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"X-Forwarded-For": "192.0.2.1"}, 403),
            ({"Forwarded": "for=192.0.2.1"}, 403),
            ({"Content-Type": "text/plain"}, 415),
        ],
    )
    def test_another_page_or_a_proxy_is_refused(self, api, served, headers, status):
        assert api.post("commands", json=TURN, headers=headers).status_code == status
        assert served.campaign.newest() == 3

    def test_its_own_page_is_let_in(self, api, server):
        assert api.post("commands", json=TURN, headers={"Origin": server.url.rstrip("/")}).status_code == 200

    @pytest.mark.parametrize("route", ["", "page/main.js", "nothing"])
    def test_every_answer_forbids_framing_and_foreign_content(self, server, route):
        policy = server.client().get(route).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy

    def test_open_streams_are_limited(self, api):
        with ExitStack() as stack:
            live = [updates(stack.enter_context(api.stream("GET", "stream"))) for _ in range(ALLOWANCES["stream"])]
            assert (len(live), api.get("stream").status_code, api.get("status").status_code) == (32, 429, 200)


def test_autopsies_under_way_are_limited_and_players_cannot_use_up_the_referees(table):
    shelf = Shelf(None, table.campaign.path)
    service = Service(shelf, None, "", lambda: False)
    referee = service.admit(table.campaign.path.stem, None)
    player = referee._replace(role="player")
    with service.allowance("autopsy", player), service.allowance("autopsy", player):
        with pytest.raises(Denied, match="too many"):
            service.check_room("autopsy", player)
        assert service.check_room("autopsy", referee)
    assert service.check_room("autopsy", player)
    assert [read.limited for read in READS if "autopsy" in read.path] == ["autopsy"]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    with Campaign.create(folder / "a.db", seed=secrets.SEED) as campaign:
        secrets.plant(campaign)
    Campaign.create(folder / "b.db").close()
    with Server("serve", "--dir", folder, "--require-token") as running:
        running.folder, running.other = folder, running.next_links()
        yield running


class TestWithTokens:
    def test_each_token_opens_one_campaign(self, guarded):
        assert guarded.client("a", guarded.links["referee"]).post("commands?dry_run=true", json=TURN).status_code == 200
        for campaign, link in [("a", None), ("a", guarded.other["referee"]), ("c", guarded.links["referee"])]:
            for route in ("status", "export", "stream"):
                assert guarded.client(campaign, link).get(route).status_code == 401
        listed = guarded.client(link=guarded.links["players"]).get("api/campaigns").json()["campaigns"]
        assert [(each["id"], each["role"]) for each in listed] == [("a", "player")]
        assert guarded.client().get("api/campaigns").status_code == 401

    def test_tokens_are_kept_privately_and_outside_the_campaign(self, guarded):
        token, kept = token_of(guarded.links["referee"]).encode(), guarded.folder / "a.db.tokens"
        assert [path for path in guarded.folder.iterdir() if token in path.read_bytes()] == [kept]
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600

    def test_a_player_cannot_write_or_take_the_whole_log(self, guarded):
        player = guarded.client("a", guarded.links["players"])
        assert player.post("commands?dry_run=true", json=TURN).status_code == 403
        assert player.get("export?format=jsonl").status_code == 403

    def test_no_route_tells_a_player_a_secret(self, guarded):
        routes = [
            read.path.format(name=name)
            for read in READS
            for name in ("Ida", "Orc")
            if read.path not in ("rules", "forms")
        ]
        routes += [f"export?format={format}" for format in ("md", "csv", "html")]
        routes += [f"status?at={entry}" for entry in range(1, 16)] + ["status?for_players=false", "status?name=Orc"]

        def seen(link):
            api = guarded.client("a", link)
            with api.stream("GET", "stream", headers={"Last-Event-ID": "0"}) as response:
                streamed = []
                for update in updates(response):
                    streamed.append(str(update))
                    if update["entry"] == 15:
                        break
            return " ".join([*streamed, *(api.get(route).text for route in routes)])

        assert secrets.leaks(seen(guarded.links["referee"])) == list(secrets.MARKS)
        told = seen(guarded.links["players"])
        assert (secrets.leaks(told), "The orc limps" in told) == ([], True)

    def test_tokens_outlive_a_restart_but_not_their_campaign_or_their_file(self, tmp_path):
        path = tmp_path / "game.db"

        def link():
            with Server("-c", path, "serve", "--require-token") as running:
                return token_of(running.links["referee"])

        Campaign.create(path, seed=1).close()
        first = link()
        assert link() == first
        path.unlink()
        Campaign.create(path, seed=2).close()
        with Server("-c", path, "serve", "--require-token") as running:
            api = running.client("game", running.links["referee"])
            assert (token_of(running.links["referee"]) != first, api.get("status").status_code) == (True, 200)
            (tmp_path / "game.db.tokens").unlink()
            assert api.get("status").status_code == 401
            assert running.client("game", running.next_links()["referee"]).get("status").status_code == 200
