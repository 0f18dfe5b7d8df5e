"""A seat's socket by hand, so that the server is tested apart from our own client."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from rollbook_protocol.links import Link


def events(entry, kind):
    return [e for part in entry["parts"] for e in part.get("events", ()) if e["type"] == kind]


def chat(text):
    return {"type": "line", "id": secrets.token_hex(8), "text": text}


async def open_socket(address, **options):
    url = f"ws{address.removeprefix('http')}/ws"
    return Socket(await connect(url, proxy=None, max_size=None, **options))


@asynccontextmanager
async def wire(link, *, hello=None, **options):
    """A welcomed socket, for what the client library would never do."""
    link = Link.parse(str(link))
    socket = await open_socket(link.server, close_timeout=0.1, **options)
    async with socket.ws:
        await socket.greet(link, **(hello or {}))
        await socket.welcomed()
        yield socket


class Socket:
    def __init__(self, ws):
        self.ws = ws
        self.frames = []
        self.seat = self.commitment = ""

    async def send(self, message):
        await self.ws.send(json.dumps(message))

    async def greet(self, link, **hello):
        greeting = {"type": "hello", "protocol": 1, "table": link.table, "token": link.token}
        await self.send(greeting | hello)

    async def welcomed(self):
        self.welcome = await self.next("welcome")
        self.seat = self.welcome["seat"]["id"]
        self.find_lane(self.welcome.get("state", {}))

    def find_lane(self, state):
        self.commitment = state.get("lanes", {}).get(self.seat, {}).get("commitment", "")

    async def next(self, *kinds):
        while True:
            self.frames.append(await asyncio.wait_for(self.ws.recv(), 60))
            message = json.loads(self.frames[-1])
            if message["type"] == "entry":
                for event in events(message["entry"], "lane_advanced"):
                    if event["seat"] == self.seat:
                        self.commitment = event["next"]
            if message["type"] in kinds:
                return message

    async def until(self, seq):
        while (message := await self.next("entry"))["entry"]["seq"] < seq:
            pass
        return message

    def line(self, text, **more):
        return chat(text) | {"nonce": secrets.token_hex(16), "commitment": self.commitment} | more

    async def answer_to(self, command):
        while True:
            message = await self.next("entry", "done", "refused")
            if command["id"] in (message.get("ack"), message.get("id")):
                return message

    async def ask(self, command):
        await self.send(command)
        return await self.answer_to(command)

    async def play(self, text, **more):
        message = await self.ask(self.line(text, **more))
        assert message["type"] == "entry", message
        return message["entry"]

    async def closed_with(self):
        """The code of the last refusal, and the close code."""
        refusal = await self.next("refused")
        await asyncio.wait_for(self.ws.wait_closed(), 60)
        return refusal["code"], self.ws.close_code
