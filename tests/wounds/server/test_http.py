"""HTTP as RFC 9110 has it, and connections that do not keep to it."""

import resource
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from ledger.commands import Turn
from tests.support.server import Server
from wounds.server.connections import MOST_CONNECTIONS, REQUEST_SECONDS, allow_enough_files
from wounds.server.service import ALLOWANCES

TURN = {"command": "turn"}
ROUTES = ["status", "log", "rules", "characters/Ida/history", "export?format=csv", "../../openapi.json", "../../../"]


@pytest.mark.parametrize("route", [*ROUTES, "nothing", "characters/Ida/autopsy"])
def test_head_answers_as_get_does_without_the_body(api, route):
    got, head = api.get(route), api.head(route)
    assert (head.status_code, head.content) == (got.status_code, b"")
    assert dict(head.headers, date="") == dict(got.headers, date="")


def test_head_on_a_stream_ends_and_leaves_its_place_free(api):
    assert {api.head("stream").status_code for _ in range(ALLOWANCES["stream"] + 2)} == {200}


def test_head_is_listed_as_allowed(api):
    assert "HEAD" in api.delete("status").headers["allow"]


@pytest.mark.parametrize("route", ROUTES)
def test_if_none_match_gives_304_with_the_tag_and_no_body(api, route):
    tag = api.get(route).headers["etag"]
    for value in (tag, f"W/{tag}", f'"other", {tag}', "*"):
        for method in ("GET", "HEAD"):
            response = api.request(method, route, headers={"If-None-Match": value})
            assert (response.status_code, response.headers["etag"], response.content) == (304, tag, b"")


def test_a_changed_campaign_or_a_refusal_is_answered_in_full(api, served):
    unchanged = {"If-None-Match": api.get("status").headers["etag"]}
    assert api.get("status?name=Nobody", headers=unchanged).status_code == 404
    served.given("turn")
    assert api.get("status", headers=unchanged).json()["clock"] == 5


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("If-Match", '"1", "3"', 200),
        ("If-Match", '"a,b",W/"3"', 200),
        ("If-Match", "3", 200),
        ("If-Match", "*", 200),
        ("If-Match", '"1", "2"', 412),
        ("If-Match", '"other"', 412),
        ("If-Match", "three", 400),
        ("If-None-Match", '"2"', 200),
        ("If-None-Match", '"2", "3"', 412),
        ("If-None-Match", "*", 412),
    ],
)
def test_a_condition_on_a_write(api, served, header, value, status):
    assert api.post("commands", json=TURN, headers={header: value}).status_code == status
    assert served.campaign.newest() == (4 if status == 200 else 3)


def test_if_match_may_come_on_several_lines_and_on_a_read(api):
    assert [api.get("status", headers={"If-Match": tag}).status_code for tag in ('"3"', '"2"')] == [200, 412]
    assert api.post("commands", json=TURN, headers=[("If-Match", '"1"'), ("If-Match", '"3"')]).status_code == 200


@pytest.mark.parametrize("keys", [("abc", '"abc"'), ('"abc"', "abc"), ('a"b', r'"a\"b"')])
def test_a_key_is_the_same_quoted_or_bare(api, served, keys):
    first, second = (api.post("commands", json=TURN, headers={"Idempotency-Key": key}).content for key in keys)
    assert (first, served.campaign.newest()) == (second, 4)


@pytest.mark.parametrize("key", ["abc", '"abc"'])
def test_so_is_one_that_was_stored_with_its_quotes(api, served, key):
    served.campaign.execute(Turn(), key='"abc"', request=b'{"command":"turn"}')
    assert api.post("commands", json=TURN, headers={"Idempotency-Key": key}).json()["entry"] == 4


def test_connections_that_ask_for_nothing_shut_nobody_out_and_are_closed_in_time(served):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    allow_enough_files()
    path = served.campaign.path
    with Server("-c", path, "serve", preexec_fn=few_files) as server, ExitStack() as stack:
        address = urlsplit(server.url)
        connections = [
            stack.enter_context(socket.create_connection((address.hostname, address.port), 3 * REQUEST_SECONDS))
            for _ in range(MOST_CONNECTIONS + 50)
        ]
        silent, half_a_head, half_a_body = connections[-3:]
        head = f"POST /api/campaigns/{path.stem}/commands HTTP/1.1\r\nHost: {address.netloc}\r\n"
        half_a_head.sendall(head.encode())
        half_a_body.sendall(f"{head}Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{{".encode())
        assert server.client(path.stem).post("commands", json=TURN).status_code == 200
        assert [each.recv(1) for each in (silent, half_a_head, half_a_body)] == [b""] * 3
