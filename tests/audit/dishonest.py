"""A server that speaks the protocol, and writes or shows whatever a test tells it to."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from msgspec import Raw
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from rollbook_client import Client
from rollbook_protocol import messages as m
from rollbook_protocol.canon import canon
from rollbook_protocol.entries import copy_for

PATIENCE_S = 60


class DishonestServer:
    """Play on `t`, then `push`. `shown` is the table that each seat is shown."""

    def __init__(self, t):
        self.t = t
        self.shown = {"s2": t, "s3": t}
        self.clients = {}
        self._sockets = {}
        self._pushed = {}
        self._heard = {seat: asyncio.Queue() for seat in self.shown}

    async def _converse(self, socket):
        hello = json.loads(await socket.recv())
        seat, held = hello["token"], hello.get("seq", 0)
        t = self.shown[seat]
        # It never owns up to a log that differs: the client has to notice.
        entries = tuple(Raw(copy_for(seat, stored)) for stored in t.stored[held:])
        self._sockets[seat], self._pushed[seat] = socket, len(t.stored)
        await self._send(seat, m.Welcome(1, t.state.seats[seat], entries, t.receipt(), (), ()))
        with suppress(ConnectionClosed):
            async for frame in socket:
                self._heard[seat].put_nowait(json.loads(frame))

    async def _send(self, seat, message):
        await self._sockets[seat].send(canon(message).decode())

    async def hear(self, seat, kind):
        async with asyncio.timeout(PATIENCE_S):
            while (frame := await self._heard[seat].get())["type"] != kind:
                pass
        return frame

    async def push(self):
        """Send what is new, and wait until every client has taken it in or complained."""
        for seat, t in self.shown.items():
            for stored in t.stored[self._pushed[seat] :]:
                await self._send(seat, m.Pushed(Raw(copy_for(seat, stored)), t.receipt()))
            self._pushed[seat] = len(t.stored)
        await self._settled()

    async def drop_sockets(self):
        welcomed = dict(self._sockets)
        for socket in welcomed.values():
            await socket.close()
        async with asyncio.timeout(PATIENCE_S):
            while any(self._sockets[seat] is old for seat, old in welcomed.items()):
                await asyncio.sleep(0.01)
        await self._settled()

    async def _settled(self):
        async with asyncio.timeout(PATIENCE_S):
            for seat, client in self.clients.items():
                head = self.shown[seat].receipt()
                await client.until(lambda c=client, head=head: c.receipt == head or c.alarms)

    async def declare(self, line):
        """The GM's roll, up to the answer of Ana's client."""
        self.t.witnesses = ["s2"]
        self.t.send(self.t.command(line))
        await self.push()
        return bytes.fromhex((await self.hear("s2", "witness"))["witness"])

    async def alarms(self, seat):
        """Waits for the first."""
        client = self.clients[seat]
        async with asyncio.timeout(PATIENCE_S):
            await client.until(lambda: client.alarms)
        return [(alarm.seq, alarm.kind) for alarm in client.alarms]


@asynccontextmanager
async def dishonest(t):
    """With real clients for Ana (s2) and Bo (s3)."""
    host = DishonestServer(t)
    async with serve(host._converse, "127.0.0.1", 0) as server, AsyncExitStack() as stack:
        port = server.sockets[0].getsockname()[1]
        for seat in host.shown:
            client = Client(f"http://127.0.0.1:{port}/t/t1#{seat}")
            host.clients[seat] = await stack.enter_async_context(client)
        yield host
