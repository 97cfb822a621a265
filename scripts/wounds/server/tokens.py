"""The referee's and players' tokens for each campaign, stored beside its file and never in it."""

import hmac
import secrets
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from ledger import BadFile
from ledger.storage.drafts import draft_of, publish
from wounds.server.shelf import Served

Role: TypeAlias = Literal["referee", "player"]
_Token: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{32,}\Z")]


class Tokens(Struct, frozen=True):
    """A tokens file. `campaign` is a fingerprint, so that a new campaign of the same name gets new tokens."""

    campaign: str
    referee: _Token
    players: _Token


class Keyring:
    """The store of each campaign's tokens. Deleting a tokens file makes it generate new ones.

    `on_new` is called when a campaign's tokens are first loaded, and whenever they change.
    """

    def __init__(self, on_new: Callable[[Path, Tokens], None]) -> None:
        self._on_new = on_new
        self._lock = Lock()
        self._announced: dict[Path, Tokens] = {}

    def role(self, served: Served, offered: str) -> Role | None:
        tokens, given = self.tokens(served), offered.encode(errors="replace")
        referee, player = (hmac.compare_digest(given, token.encode()) for token in (tokens.referee, tokens.players))
        return "referee" if referee else "player" if player else None

    def tokens(self, served: Served) -> Tokens:
        path = served.path.with_name(f"{served.path.name}.tokens")
        with self._lock:
            try:
                tokens = msgspec.json.decode(path.read_bytes(), type=Tokens) if path.exists() else None
                if tokens is None or tokens.campaign != served.identity:
                    tokens = _made_anew(path, served.identity)
            except OSError as error:
                raise BadFile(f"cannot keep tokens in {path.name}: {error.strerror}") from None
            except (msgspec.DecodeError, UnicodeError):
                raise BadFile(f"{path.name} is damaged: delete it, and new tokens will be made") from None
            if self._announced.get(served.path) != tokens:
                self._announced[served.path] = tokens
                self._on_new(served.path, tokens)
        return tokens


def _made_anew(path: Path, identity: str) -> Tokens:
    tokens = Tokens(identity, secrets.token_urlsafe(32), secrets.token_urlsafe(32))
    with draft_of(path) as draft:
        draft.touch(0o600)
        draft.write_bytes(msgspec.json.encode(tokens))
        publish(draft, path, overwrite=True)
    return tokens


def link(address: str, token: str) -> str:
    """Return a link with the token in its fragment, which browsers never send, so that it stays out of server logs."""
    return f"{address}#token={token}"
