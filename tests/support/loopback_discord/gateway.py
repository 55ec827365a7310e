"""The gateway: sessions that can be resumed, shards, and ways to break a connection."""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.loopback_discord.servers import BOT, shard_of

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 7, 9, 10, 11


@dataclass
class Session:
    shard: list[int]
    socket: web.WebSocketResponse
    sequence: int = 0
    events: deque = field(default_factory=lambda: deque(maxlen=1000))

    def holds(self, server):
        return shard_of(server.id, self.shard[1]) == self.shard[0]

    async def dispatch(self, name, data):
        self.sequence += 1
        self.events.append({"op": DISPATCH, "t": name, "s": self.sequence, "d": data})
        await _send(self.socket, self.events[-1])


async def _send(socket, frame):
    with suppress(ConnectionError):
        await socket.send_json(frame)


class Gateway:
    def __init__(self, servers):
        self.url = ""
        self.is_down = False
        self.identified = []  # the shard of each IDENTIFY
        self.resumes = 0
        self._servers = servers
        self._sessions = {}
        self._transports = {}

    async def dispatch(self, server, name, data):
        for session in list(self._sessions.values()):
            if session.holds(server):
                await session.dispatch(name, data)

    async def set_available(self, server, available):
        server.available = available
        if available:
            await self.dispatch(server, "GUILD_CREATE", server.payload())
        else:
            await self.dispatch(server, "GUILD_DELETE", {"id": str(server.id), "unavailable": True})

    async def remove_bot(self, server):
        self._servers.remove(server)
        await self.dispatch(server, "GUILD_DELETE", {"id": str(server.id)})

    async def ask_to_reconnect(self):
        for socket in list(self._transports):
            await _send(socket, {"op": RECONNECT, "d": None})

    async def invalidate_sessions(self):
        self._sessions.clear()
        for socket in list(self._transports):
            await _send(socket, {"op": INVALID_SESSION, "d": False})

    async def cut(self):
        for transport in list(self._transports.values()):
            transport.abort()

    async def serve(self, request):
        if self.is_down:
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._transports[socket] = request.transport
        try:
            await _send(socket, {"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._obey(socket, json.loads(frame.data))
        finally:
            del self._transports[socket]
        return socket

    async def _obey(self, socket, frame):
        if frame["op"] == HEARTBEAT:
            await _send(socket, {"op": ACK})
        elif frame["op"] == IDENTIFY:
            await self._identify(socket, frame["d"].get("shard", [0, 1]))
        elif frame["op"] == RESUME:
            await self._resume(socket, self._sessions.get(frame["d"]["session_id"]), frame["d"]["seq"])

    async def _identify(self, socket, shard):
        session, session_id = Session(shard, socket), str(len(self.identified))
        self.identified.append(tuple(shard))
        self._sessions[session_id] = session
        servers = list(filter(session.holds, self._servers))
        ready = {
            "user": BOT,
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session_id,
            "resume_gateway_url": self.url,
            "application": {"id": BOT["id"], "flags": 0},
            "shard": shard,
        }
        await session.dispatch("READY", ready)
        for server in servers:
            if server.available:
                await session.dispatch("GUILD_CREATE", server.payload())

    async def _resume(self, socket, session, last_seen):
        if session is None:
            await _send(socket, {"op": INVALID_SESSION, "d": False})
            return
        session.socket = socket
        for event in [event for event in session.events if event["s"] > (last_seen or 0)]:
            await _send(socket, event)
        await session.dispatch("RESUMED", {})
        self.resumes += 1
