"""The server's access control and concurrency limits."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import segno
from msgspec import Struct

from ledger import BadFile, Campaign, Invalid
from ledger.engine.game import Game
from ledger.games.catalog import DEFAULT
from ledger.model import names
from projections.narration import Narrator
from wounds.server.problems import Denied
from wounds.server.shelf import Served, Shelf
from wounds.server.tokens import Keyring, Role, link

# Concurrency limits. They are per role, so that players cannot crowd out the referee; streams are also per campaign.
ALLOWANCES = {"stream": 32, "autopsy": 2, "export": 2, "scan": 8, "line": 8}
_ADDRESS = re.compile(r"(https?://)?((?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)(/[!-~]*)?", re.IGNORECASE)


class Listed(Struct, frozen=True):
    id: str
    name: str
    role: Role
    game: str = ""
    player: str | None = None


class Campaigns(Struct, frozen=True):
    """`tokens` is false where the server asks for none, and takes everyone for the referee."""

    campaigns: list[Listed]
    tokens: bool


class Invitation(Struct, frozen=True):
    """A link, and its QR code as rows of 0 and 1, the quiet border included. `players` can each have their own."""

    link: str
    qr: list[str]
    players: list[str] = []


class Visit(NamedTuple):
    served: Served
    role: Role
    player: str | None = None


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
                if holder := self._keyring.holder(served := self._shelf.served(path), token.strip()):
                    return Visit(served, *holder)
        lost = self._keyring.last_campaign_of(token.strip())
        if lost and id in ("", lost.stem) and not self._opens(lost):
            raise Denied(503, f"the server cannot open {lost.name}: this link works again once that file is back")
        # The same answer whether or not there is such a campaign.
        raise Denied(
            401, "this needs the campaign's token, as `Authorization: Bearer TOKEN`: open the link that serve printed"
        )

    def _opens(self, path: Path) -> bool:
        with suppress(BadFile):
            return bool(self._shelf.served(path).identity)
        return False

    def campaigns(self, authorization: str | None) -> Campaigns:
        """List the campaigns that the caller may open."""
        found = []
        for id in self._shelf.listing():
            try:
                served, role, player = self.admit(id, authorization)
                with Campaign.open(served.path) as campaign:
                    name = Narrator(campaign, for_players=role == "player").text(campaign.state(dead=False).name)
                    spelled = player and _players(campaign, [player])[player]
                    found.append(Listed(id, name, role, campaign.game.name, spelled))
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

    def invitation(self, visit: Visit, address: str | None, player: str | None, *, anew: bool = False) -> Invitation:
        """Return the link of all the players, or of one `player`, with its QR code. Only the referee may ask for it.

        `address` is the page's URL as the players reach it, which the server cannot know behind a proxy.
        """
        if visit.role != "referee":
            raise Denied(403, "the referee hands out the players' link")
        if self._keyring is None:
            raise Denied(404, "this server has no players' link: start it with `wounds serve --host 0.0.0.0`")
        tokens = self._keyring.tokens(visit.served)
        with Campaign.open(visit.served.path) as campaign:
            players = _players(campaign, tokens.own)
        if player is not None and names.fold(player) not in players:
            raise names.unknown(player, list(players.values()), "the player of any character")
        token = tokens.players if player is None else self._keyring.own_token(visit.served, player, anew=anew)
        made = link(_as_a_url(address) if address else self._address, token)
        rows = ["".join(map(str, row)) for row in segno.make_qr(made).matrix_iter()]
        return Invitation(made, rows, list(players.values()))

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


def _as_a_url(address: str) -> str:
    if not (found := _ADDRESS.fullmatch(address.strip().partition("#")[0])):
        raise Invalid("give an address such as 192.168.1.5:8377 or https://wounds.example.org/", field="address")
    return f"{(found[1] or 'http://').lower()}{found[2]}{found[3] or '/'}"


def _players(campaign: Campaign, linked: Collection[str]) -> dict[str, str]:
    """Return the name of each player who has a character, or is among those `linked`, by its folded form."""
    found = {names.fold(player): player for each in campaign.state().cast() if (player := each.sheet.player)}
    if absent := [key for key in linked if key not in found]:  # a retired character's sheet may still spell the name
        sheets = (each.sheet for name in campaign.names() if (each := campaign.ever_named(name)))
        spelled = {names.fold(it.player): it.player for it in sheets if it.player}
        found |= {key: spelled.get(key, key) for key in absent}
    return found
