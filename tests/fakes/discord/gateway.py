"""The WebSocket gateway: identify, heartbeat, dispatch, and resume with replay."""

import asyncio
import contextlib
import secrets
from collections import deque

import orjson
from aiohttp import WSMsgType, web

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
GUILDS, MEMBERS, PRESENCES = 1 << 0, 1 << 1, 1 << 8
GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 9, 1 << 12, 1 << 15
REPLAY_LIMIT = 20_000
BLANK = {"content": "", "embeds": [], "attachments": [], "components": []}


class Connection:
    """One socket. Frames are queued, so that tests can act without awaiting."""

    def __init__(self, socket):
        self.socket = socket
        self.session = None
        self.outbox = asyncio.Queue()

    def send(self, op, data=None):
        self.outbox.put_nowait(orjson.dumps({"op": op, "d": data}))

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                await self.socket.send_frame(await self.outbox.get(), WSMsgType.TEXT)


class Session:
    """What outlives a socket, so that it can be resumed."""

    def __init__(self, shard, intents):
        self.id = secrets.token_hex()
        self.shard, self.intents = shard, intents
        self.sequence = 0
        self.sent = deque(maxlen=REPLAY_LIMIT)
        self.connection = None

    def serves(self, guild):
        shard_id, count = self.shard
        return shard_id == ((guild.id >> 22) % count if guild else 0)

    def send(self, event, data):
        self.sequence += 1
        frame = orjson.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.sent.append(frame)
        if self.connection:
            self.connection.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, fake, shard_count):
        self.fake = fake
        self.shard_count = shard_count  # what /gateway/bot recommends
        self.identifies = self.resumes = 0
        self.identifies_left = 1000
        self.identifies_reset_after = 24 * 3600.0
        self.sessions = {}
        self.bad_dials = []  # "refuse" or "hang up", for each of the next connections
        self._connections = set()
        self._up = asyncio.Event()
        self._up.set()

    @property
    def connected_shards(self):
        return {session.shard[0] for session in self.sessions.values() if session.connection}

    def dispatch(self, event, data, guild):
        if event.startswith("MESSAGE_"):
            needed = GUILD_MESSAGES if guild else DIRECT_MESSAGES
        else:
            needed = 0 if event == "INTERACTION_CREATE" else GUILDS
        for session in self.sessions.values():
            if session.intents & needed == needed and session.serves(guild):
                readable = session.intents & MESSAGE_CONTENT or needed != GUILD_MESSAGES
                session.send(event, data if readable else self._without_content(data))

    def _without_content(self, data):
        if "author" not in data or self.fake.bot.payload() in (data["author"], *data["mentions"]):
            return data
        return {k: v for k, v in data.items() if k not in ("poll", "message_snapshots")} | BLANK

    async def drop(self, code=4000):
        """Close every socket. Frames still queued are lost, as on a real network."""
        await asyncio.gather(*(c.socket.close(code=code) for c in list(self._connections)))

    @contextlib.asynccontextmanager
    async def outage(self, *, resumable=True):
        self._up.clear()
        try:
            await self.drop()
            if not resumable:
                self.sessions.clear()
            yield
        finally:
            self._up.set()

    async def serve(self, request):
        await self._up.wait()
        fault = self.bad_dials.pop(0) if self.bad_dials else None
        if fault == "refuse":
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        if fault == "hang up":
            await socket.close(code=4000)
            return socket
        connection = Connection(socket)
        self._connections.add(connection)
        writer = asyncio.create_task(connection.write())
        connection.send(HELLO, {"heartbeat_interval": 41250})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                packet = orjson.loads(frame.data)
                if close_code := self._receive(connection, packet["op"], packet["d"]):
                    await socket.close(code=close_code)
            if connection.session and frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001):
                self.sessions.pop(connection.session.id, None)
        finally:
            writer.cancel()
            self._connections.discard(connection)
            if connection.session and connection.session.connection is connection:
                connection.session.connection = None
        return socket

    def _receive(self, connection, op, data):
        """Act on one packet. Returns a close code if it is refused."""
        if op == HEARTBEAT:
            connection.send(ACK)
        elif op in (IDENTIFY, RESUME) and data["token"] != self.fake.token:
            return 4004
        elif op == IDENTIFY:
            return self._identify(connection, tuple(data.get("shard", (0, 1))), data["intents"])
        elif op == RESUME:
            self._resume(connection, self.sessions.get(data["session_id"]), data["seq"] or 0)
        return None

    def _identify(self, connection, shard, intents):
        fake = self.fake
        if self.identifies_left <= 0:
            fake.token = secrets.token_hex()  # Discord resets the token of a bot that runs out
            return 4004
        if not 0 <= shard[0] < shard[1]:
            return 4010
        if intents & (MEMBERS | PRESENCES | (0 if fake.content_intent else MESSAGE_CONTENT)):
            return 4014
        self.identifies += 1
        self.identifies_left -= 1
        for old in list(self.sessions.values()):
            if old.shard == shard and not old.connection:
                del self.sessions[old.id]
        session = connection.session = Session(shard, intents)
        session.connection = connection
        self.sessions[session.id] = session
        guilds = [guild for guild in fake.joined_guilds if session.serves(guild)]
        ready = {
            "v": 10,
            "user": fake.bot.payload(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": fake.gateway_url,
            "application": {"id": str(fake.bot.id), "flags": fake.application_flags},
            "shard": shard,
        }
        session.send("READY", ready)
        for guild in guilds:
            if guild.available:
                session.send("GUILD_CREATE", {**guild.gateway_payload(), "unavailable": False})
        return None

    def _resume(self, connection, session, last_seen):
        if session is None or session.sequence - last_seen > len(session.sent):
            connection.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        connection.session, session.connection = session, connection
        missed = session.sequence - last_seen
        for frame in list(session.sent)[len(session.sent) - missed :]:
            connection.outbox.put_nowait(frame)
        session.send("RESUMED", {})
