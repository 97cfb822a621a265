"""A real `wounds serve`, on loopback."""

import json
import signal
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import httpx

from tests.support.shell import PROGRAM


class Server:
    def __init__(self, *arguments, **settings):
        command = [*PROGRAM, *map(str, arguments), "--port", "0", "--json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **settings)
        self._clients = []
        self.links = self.next_links()
        self.url = self.links["url"]

    def next_links(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return json.loads(line)

    def client(self, campaign=None, link=None):
        """A client based at one campaign's routes, with the token of a link."""
        base = self.url + (f"api/campaigns/{campaign}/" if campaign else "")
        headers = {"Authorization": f"Bearer {token_of(link)}"} if link else {}
        self._clients.append(httpx.Client(base_url=base, headers=headers, trust_env=False, timeout=30))
        return self._clients[-1]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        """A signal must stop it, with nothing logged but waits, and the malformed request that schemathesis sends."""
        self.process.send_signal(signal.SIGTERM)
        try:
            _, log = self.process.communicate(timeout=20)
        finally:
            self.process.kill()
            for client in self._clients:
                client.close()
        harmless = "WARNING:  Invalid HTTP request received.", "waiting for another program"
        faults = [line for line in log.decode().splitlines() if not line.startswith(harmless)]
        # Windows has no signal that a test can send, so there it is killed.
        assert (self.process.returncode, faults) == (int(sys.platform == "win32"), [])


def token_of(link):
    return parse_qs(urlsplit(link).fragment)["token"][0]


def updates(response):
    """The data of each server-sent event. It returns once the stream is live."""
    lines = response.iter_lines()
    assert next(lines).startswith("retry")
    return (json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: "))
