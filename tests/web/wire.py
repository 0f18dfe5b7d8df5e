"""The protocol by hand, so that the server is tested apart from our own client."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager

import httpx
from websockets.asyncio.client import connect

from rollbook_protocol.links import Link
from rollbook_server.web.options import Options
from rollbook_server.web.serve import running


@asynccontextmanager
async def serving(**options):
    async with (
        running(Options(port=0, **options)) as address,
        httpx.AsyncClient(base_url=address, trust_env=False, verify=False, timeout=60) as http,
    ):
        server = Server(address, http)
        try:
            yield server
        finally:
            for socket in server.sockets:
                socket.ws.transport.abort()


class Server:
    def __init__(self, address, http):
        self.address = address
        self.http = http
        self.sockets = []

    async def open_table(self, rules="freeform", **more):
        response = await self.http.post("/api/tables", json={"name": "T", "rules": rules, **more})
        assert response.status_code == 201, response.text
        return response.json()

    async def call(self, method, link, path="", **more):
        link = Link.parse(link)
        headers = {"authorization": f"Bearer {link.token}"}
        url = f"/api/tables/{link.table}{path}"
        return await self.http.request(method, url, headers=headers, **more)

    async def join(self, table, name):
        response = await self.call("POST", table["invite"], "/seats", json={"name": name})
        assert response.status_code == 201, response.text
        return response.json()["link"]

    async def log(self, link):
        lines = (await self.call("GET", link, "/log")).text.splitlines()
        return [json.loads(line) for line in lines]

    async def socket(self, **more):
        url = self.address.replace("http", "ws") + "/ws"
        self.sockets.append(Socket(await connect(url, proxy=None, max_size=None, **more)))
        return self.sockets[-1]

    async def knock(self, link, **hello):
        link, socket = Link.parse(link), await self.socket()
        greeting = {"type": "hello", "protocol": 1, "table": link.table, "token": link.token}
        await socket.send(greeting | hello)
        return socket

    async def sit(self, link, **hello):
        socket = await self.knock(link, **hello)
        socket.welcome = await socket.next("welcome")
        socket.seat = socket.welcome["seat"]["id"]
        lanes = (await self.call("GET", link, "/state")).json()["lanes"]
        socket.commitment = lanes.get(socket.seat, {}).get("commitment", "")
        return socket


def events(entry, kind):
    return [e for part in entry["parts"] for e in part.get("events", ()) if e["type"] == kind]


class Socket:
    def __init__(self, ws):
        self.ws = ws
        self.frames = []
        self.seat = self.commitment = ""

    async def send(self, message):
        await self.ws.send(json.dumps(message))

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
        ids = {"id": secrets.token_hex(4), "nonce": secrets.token_hex(16)}
        return {"type": "line", "text": text, "commitment": self.commitment, **ids, **more}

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
