"""A poor connection: a relay on loopback that loses, delays or stalls what a server answers."""

import socket
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


class Relay(ThreadingTCPServer):
    """`loses` is asked whether to drop the answer to a write, once the server has made it.

    While it is `stalled`, connections stay open and nothing passes; and those stay dead afterwards.
    """

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        self.delay, self.stalled, self.lost = 0, False, 0
        self.loses = lambda: False
        self.lead_to(server)
        Thread(target=self.serve_forever, daemon=True).start()

    def lead_to(self, server):
        self.target = urlsplit(server.url).port

    def link(self, link):
        return f"{self.url}#{urlsplit(link).fragment}"

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    writing = dead = False

    def handle(self):
        ours, theirs = (f"127.0.0.1:{port}".encode() for port in (self.server.server_address[1], self.server.target))
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            Thread(target=self.answer, args=[upstream], daemon=True).start()
            while data := self.request.recv(2**16):
                if data.startswith((b"GET ", b"POST ")):
                    self.writing = data.startswith(b"POST ") and b"dry_run" not in data.split(b"\r")[0]
                    data = data.replace(ours, theirs)  # a server without tokens answers only to its own address
                if self.passes():
                    upstream.sendall(data)

    def answer(self, upstream):
        with suppress(OSError):
            while data := upstream.recv(2**16):
                if self.writing and data.startswith(b"HTTP/") and self.server.loses():
                    self.server.lost += 1
                    self.request.sendall(data[:20])  # or the browser would try again by itself
                    break
                time.sleep(self.server.delay)
                if self.passes():
                    self.request.sendall(data)
            if not self.dead:
                self.request.shutdown(socket.SHUT_RDWR)

    def passes(self):
        self.dead |= self.server.stalled
        return not self.dead
