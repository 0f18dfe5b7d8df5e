"""/ws, in plain ASGI. Through the router, each frame would pass three more wrappers."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from rollbook_server.web.access import address_of, node_of
from rollbook_server.web.conversation import converse
from rollbook_server.web.gate import check_caller


class Sockets:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self._app(scope, receive, send)
            return
        await receive()
        if scope["path"] != "/ws":
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        wire = _Wire(scope, receive, send)
        await converse(node_of(HTTPConnection(scope)).lobby, wire, wire.receive, wire.admit)


class _Wire:
    __slots__ = ("_receive", "_scope", "_send")

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send

    @contextmanager
    def admit(self) -> Iterator[None]:
        connection = HTTPConnection(self._scope)
        check_caller(connection)
        with node_of(connection).limits.socket(address_of(connection)):
            yield

    async def receive(self) -> str | bytes | None:
        message = await self._receive()
        if message["type"] != "websocket.receive":
            return None
        data: str | bytes = message.get("text") or message.get("bytes") or ""
        return data

    def send_text(self, data: str) -> Awaitable[None]:
        return self._send({"type": "websocket.send", "text": data})

    def close(self, code: int) -> Awaitable[None]:
        return self._send({"type": "websocket.close", "code": code})
