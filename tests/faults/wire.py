"""A seat on a bare socket, for what the client library would never do."""

import json
import secrets
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from rollbook_protocol.links import Link


class Wire:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, frame):
        await self.socket.send(json.dumps(frame))

    async def next(self, *kinds):
        while (frame := json.loads(await self.socket.recv()))["type"] not in kinds:
            pass
        return frame

    def roll(self, text):
        lane = self.welcome["state"]["lanes"][self.welcome["seat"]["id"]]
        return line(text) | {"nonce": secrets.token_hex(16), "commitment": lane["commitment"]}


def line(text):
    return {"type": "line", "id": secrets.token_hex(8), "text": text}


@asynccontextmanager
async def wire(link, *, hello=None, **options):
    link = Link.parse(str(link))
    address = f"ws{link.server.removeprefix('http')}/ws"
    options = {"proxy": None, "max_size": None, "close_timeout": 0.1} | options
    async with connect(address, **options) as socket:
        seat = Wire(socket)
        greeting = {"type": "hello", "protocol": 1, "table": link.table, "token": link.token}
        await seat.send(greeting | (hello or {}))
        seat.welcome = await seat.next("welcome")
        yield seat
