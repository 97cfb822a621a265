"""A stand-in for Discord on loopback: its gateway, and the few routes that a slash command uses."""

import asyncio
from itertools import count
from typing import NamedTuple

from aiohttp import web

REFEREE, EPHEMERAL, DEFERRED = "50", 64, 5
_BOT = {"id": "1", "username": "ledger", "discriminator": "0", "avatar": None, "bot": True}
_ROLE = {"permissions": "0", "position": 0, "color": 0, "colors": {"primary_color": 0}}
_GUILD = {
    "id": "7",
    "name": "Table",
    "member_count": 2,
    "roles": [_ROLE | {"id": "7", "name": "@everyone"}, _ROLE | {"id": REFEREE, "name": "Referee"}],
}


class Posted(NamedTuple):
    text: str
    private: bool
    mentions: dict


class Discord:
    def __init__(self):
        self.commands, self.callbacks, self.posted = [], [], asyncio.Queue()
        self._private, self._answered = {}, set()  # by the interaction's token
        self._sequence, self._ids, self._socket = count(1), count(1000), None
        self.app = web.Application()
        self.app.router.add_get("/gateway", self._gateway)
        self.app.router.add_get("/file", self._attachment)
        self.app.router.add_route("*", "/api/{route:.*}", self._rest)

    async def type(self, line, **who):
        await self.give("wounds", {"line": line}, **who)

    async def give(self, command, options, *, file=None, roles=(), channel=20, id=None):
        self._file, options = file, [{"name": name, "type": 3, "value": value} for name, value in options.items()]
        options += [{"name": "file", "type": 11, "value": "4"}] if file else []
        attached = {"id": "4", "size": 1, "filename": "game.toml", "url": self._files, "proxy_url": self._files}
        id = str(id or next(self._ids))
        user = _BOT | {"id": "2", "bot": False}
        await self._dispatch(
            "INTERACTION_CREATE",
            {
                "id": id,
                "application_id": "1",
                "type": 2,
                "token": f"token{id}",
                "version": 1,
                "guild_id": "7",
                "attachment_size_limit": 1,
                "channel_id": str(channel),
                "channel": {"id": str(channel), "type": 0, "name": "game", "position": 0, "guild_id": "7"},
                "member": {"user": user, "roles": list(roles), "flags": 0, "permissions": "0"},
                "data": {
                    "id": "3",
                    "name": command,
                    "type": 1,
                    "options": options,
                    "resolved": {"attachments": {"4": attached}},
                },
            },
        )

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _attachment(self, request):
        return web.Response(body=self._file)

    async def _gateway(self, request):
        self._files = str(request.url.with_path("/file"))
        self._socket = web.WebSocketResponse()
        await self._socket.prepare(request)
        await self._socket.send_json({"op": 10, "d": {"heartbeat_interval": 600_000}})
        async for message in self._socket:
            if message.json()["op"] == 2:
                session = {"session_id": "s", "resume_gateway_url": str(request.url), "user": _BOT}
                await self._dispatch("READY", session | {"guilds": [{"id": "7", "unavailable": True}]})
                await self._dispatch("GUILD_CREATE", _GUILD)
        return self._socket

    async def _rest(self, request):
        body = await request.json() if request.can_read_body else None
        match request.match_info["route"].split("/"):
            case ["users", "@me"]:
                answer = _BOT
            case ["oauth2", "applications", "@me"]:
                answer = {
                    "id": "1",
                    "name": "",
                    "description": "",
                    "icon": None,
                    "bot_public": False,
                    "bot_require_code_grant": False,
                    "owner": _BOT,
                    "verify_key": "",
                }
            case ["applications", _, "commands"]:
                self.commands, answer = body, []
            case ["interactions", id, token, "callback"]:
                flags = body.get("data", {}).get("flags", 0)
                self.callbacks.append((body["type"], flags))
                self._private[token] = bool(flags & EPHEMERAL)
                self._answered.discard(token)
                answer = {"interaction": {"id": id, "type": 2}}
            case ["webhooks", _, token, "messages", "@original"] if request.method == "PATCH":
                assert token not in self._answered, "an answer is overwritten"
                self._answered.add(token)
                answer = self._post(body, self._private[token])
            case ["webhooks", _, token]:
                assert token in self._answered, "a deferred answer is edited before it is followed up"
                answer = self._post(body, bool(body.get("flags", 0) & EPHEMERAL))
        response = web.json_response(answer)
        response.headers["Content-Type"] = "application/json"  # discord.py takes no charset after it
        return response

    def _post(self, body, private):
        assert 0 < len(body["content"]) <= 2000
        self.posted.put_nowait(Posted(body["content"], private, body["allowed_mentions"]))
        return {"id": "9", "channel_id": "20", "type": 0, "content": body["content"], "author": _BOT}
