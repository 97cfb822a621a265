"""The server's access control and concurrency limits."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import segno
from msgspec import Struct

from ledger import BadFile, Campaign
from ledger.engine.game import Game
from ledger.games.catalog import DEFAULT
from projections.narration import Narrator
from wounds.server.problems import Denied
from wounds.server.shelf import Served, Shelf
from wounds.server.tokens import Keyring, Role, link

# Concurrency limits. They are per role, so that players cannot crowd out the referee; streams are also per campaign.
ALLOWANCES = {"stream": 32, "autopsy": 2, "export": 2, "scan": 8, "line": 8}


class Listed(Struct, frozen=True):
    id: str
    name: str
    role: Role
    game: str = ""


class Campaigns(Struct, frozen=True):
    """`tokens` is false where the server asks for none, and takes everyone for the referee."""

    campaigns: list[Listed]
    tokens: bool


class Invitation(Struct, frozen=True):
    """The players' link, and its QR code as rows of 0 and 1, the quiet border included."""

    link: str
    qr: list[str]


class Visit(NamedTuple):
    served: Served
    role: Role


class Service:
    """The authentication and concurrency limits for requests. With no `keyring`, every client is the referee."""

    def __init__(self, shelf: Shelf, keyring: Keyring | None, address: str, stopping: Callable[[], bool]) -> None:
        self._shelf = shelf
        self._keyring = keyring
        self._address = address
        self._under_way: Counter[tuple[str, ...]] = Counter()
        self.stopping = stopping

    def admit(self, id: str, authorization: str | None) -> Visit:
        path = self._shelf.listing().get(id)
        if self._keyring is None:
            if path is None:
                raise Denied(404, f"there is no campaign {id[:80]!r}")
            return Visit(self._shelf.served(path), "referee")
        scheme, _, token = (authorization or "").partition(" ")
        if path and scheme.lower() == "bearer":
            with suppress(BadFile):
                if role := self._keyring.role(served := self._shelf.served(path), token.strip()):
                    return Visit(served, role)
        # The same answer whether or not there is such a campaign.
        raise Denied(
            401, "this needs the campaign's token, as `Authorization: Bearer TOKEN`: open the link that serve printed"
        )

    def campaigns(self, authorization: str | None) -> Campaigns:
        """List the campaigns that the caller may open."""
        found = []
        for id in self._shelf.listing():
            try:
                served, role = self.admit(id, authorization)
                with Campaign.open(served.path) as campaign:
                    name = Narrator(campaign, for_players=role == "player").text(campaign.state(dead=False).name)
                    found.append(Listed(id, name, role, campaign.game.name))
            except (Denied, BadFile):
                continue
        if self._keyring and not found:
            self.admit("", authorization)
        return Campaigns(found, self._keyring is not None)

    def usual_game(self) -> Game:
        """Return the game of the only campaign that is served, if anyone may open it; or else the default game."""
        if len(paths := list(self._shelf.listing().values())) == 1 and self._keyring is None:
            with suppress(BadFile), Campaign.open(paths[0]) as campaign:
                return campaign.game
        return DEFAULT

    def invitation(self, visit: Visit, address: str | None) -> Invitation:
        """Return the players' link and its QR code. Only the referee may ask for it.

        `address` is the page's URL as the players reach it, which the server cannot know behind a proxy.
        """
        if visit.role != "referee":
            raise Denied(403, "the referee hands out the players' link")
        if self._keyring is None:
            raise Denied(404, "this server has no players' link: start it with `wounds serve --host 0.0.0.0`")
        made = link(address or self._address, self._keyring.tokens(visit.served).players)
        return Invitation(made, ["".join(map(str, row)) for row in segno.make_qr(made).matrix_iter()])

    def check_room(self, work: str, visit: Visit) -> tuple[str, ...]:
        key = (work, visit.role, str(visit.served.path) if work == "stream" else "")
        if self._under_way[key] >= ALLOWANCES[work]:
            raise Denied(429, f"too many of these are under way (the most is {ALLOWANCES[work]}): try again shortly")
        return key

    @contextmanager
    def allowance(self, work: str | None, visit: Visit) -> Iterator[None]:
        """Hold one slot of a concurrency limit, or raise a 429. It needs no lock: only the event loop calls it."""
        key = self.check_room(work, visit) if work else ()
        self._under_way[key] += 1
        try:
            yield
        finally:
            self._under_way[key] -= 1
