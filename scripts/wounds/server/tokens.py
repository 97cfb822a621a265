"""The referee's and players' tokens for each campaign, stored beside its file and never in it."""

import hmac
import secrets
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct, structs

from ledger import BadFile
from ledger.model import names
from ledger.storage.drafts import draft_of, publish
from wounds.server.shelf import Served

Role: TypeAlias = Literal["referee", "player"]
_Token: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{32,}\Z")]


class Tokens(Struct, frozen=True):
    """A tokens file. `campaign` is a fingerprint, so that a new campaign of the same name gets new tokens.

    `own` has each player's, by their name as `names.fold` gives it.
    """

    campaign: str
    referee: _Token
    players: _Token
    own: dict[str, _Token] = {}

    def holder(self, offered: str) -> tuple[Role, str | None] | None:
        holders: dict[str, tuple[Role, str | None]] = {token: ("player", name) for name, token in self.own.items()}
        holders |= {self.referee: ("referee", None), self.players: ("player", None)}
        given = offered.encode(errors="replace")
        return next((it for token, it in holders.items() if hmac.compare_digest(given, token.encode())), None)


class Keyring:
    """The store of each campaign's tokens. Deleting a tokens file makes it generate new ones.

    `on_new` is called when a campaign's tokens are first loaded, and whenever they change.
    """

    def __init__(self, on_new: Callable[[Path, Tokens], None]) -> None:
        self._on_new = on_new
        self._lock = RLock()
        self._announced: dict[Path, Tokens] = {}

    def holder(self, served: Served, offered: str) -> tuple[Role, str | None] | None:
        """Return the role that a token gives, with the player's name if it is one player's own."""
        return self.tokens(served).holder(offered)

    def last_campaign_of(self, offered: str) -> Path | None:
        """Return the file that a token was last good for, even if that cannot be opened now."""
        with self._lock:
            return next((path for path, tokens in self._announced.items() if tokens.holder(offered)), None)

    def own_token(self, served: Served, player: str, *, anew: bool = False) -> str:
        """Return a player's token, making it if there is none. With `anew`, the old one stops working."""
        with self._lock:
            tokens, key = self.tokens(served), names.fold(player)
            if anew or key not in tokens.own:
                tokens = structs.replace(tokens, own=tokens.own | {key: secrets.token_urlsafe(32)})
                self._announced[served.path] = _saved(_file_of(served), tokens)
            return tokens.own[key]

    def tokens(self, served: Served) -> Tokens:
        path = _file_of(served)
        with self._lock:
            try:
                tokens = msgspec.json.decode(path.read_bytes(), type=Tokens) if path.exists() else None
                if tokens is None or tokens.campaign != served.identity:
                    tokens = _saved(path, Tokens(served.identity, secrets.token_urlsafe(32), secrets.token_urlsafe(32)))
            except OSError as error:
                raise BadFile(f"cannot read {path.name}: {error.strerror}") from None
            except (msgspec.DecodeError, UnicodeError):
                raise BadFile(f"{path.name} is damaged: delete it, and new tokens will be made") from None
            if self._announced.get(served.path) != tokens:
                self._announced[served.path] = tokens
                self._on_new(served.path, tokens)
        return tokens


def _file_of(served: Served) -> Path:
    return served.path.with_name(f"{served.path.name}.tokens")


def _saved(path: Path, tokens: Tokens) -> Tokens:
    try:
        with draft_of(path) as draft:
            draft.touch(0o600)
            draft.write_bytes(msgspec.json.encode(tokens))
            publish(draft, path, overwrite=True)
    except OSError as error:
        raise BadFile(f"cannot keep tokens in {path.name}: {error.strerror}") from None
    return tokens


def link(address: str, token: str) -> str:
    """Return a link with the token in its fragment, which browsers never send, so that it stays out of server logs."""
    return f"{address}#token={token}"
