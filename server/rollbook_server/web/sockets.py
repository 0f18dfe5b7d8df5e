"""/ws. Frames come in through ASGI, and go out straight to the connection.

An ASGI send may wait, so it would take a queue and a task for each socket, and would frame the
same entry again for every seat. Here the connection's own buffer is the queue.
"""

import asyncio
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from rollbook_server.web.access import address_of, node_of
from rollbook_server.web.conversation import converse
from rollbook_server.web.gate import check_caller

# A reader that falls further behind is dropped. It resumes from the store, and delays nobody.
BEHIND_BYTES = 4_000_000
_CLOSE_WAIT_S = 5
_TEXT = 0x81


class Connection(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket connection, which here hands itself to the application."""

    async def run_asgi(self) -> None:
        self.scope["extensions"]["rollbook"] = {"connection": self}
        await super().run_asgi()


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
        if wire.closing:
            await wire.closing


class _Wire:
    __slots__ = ("_connection", "_receive", "_scope", "_send", "closing")

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self._connection: Connection = scope["extensions"]["rollbook"]["connection"]
        self.closing: asyncio.Task[None] | None = None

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

    def send(self, frame: bytes) -> None:
        transport = self._connection.transport
        if self.closing or transport.is_closing():
            return
        if transport.get_write_buffer_size() > BEHIND_BYTES:
            transport.abort()
        else:
            transport.write(_header(len(frame)) + frame)

    def close(self, code: int) -> None:
        self.closing = self.closing or asyncio.create_task(self._close(code))

    async def _close(self, code: int) -> None:
        # uvicorn raises these for a connection that is gone already.
        with suppress(OSError, RuntimeError):
            try:
                async with asyncio.timeout(_CLOSE_WAIT_S):
                    await self._send({"type": "websocket.close", "code": code})
            except TimeoutError:
                self._connection.transport.abort()


def _header(size: int) -> bytes:
    """Of one whole text frame from a server: RFC 6455, section 5.2."""
    if size < 126:
        return bytes((_TEXT, size))
    return (
        struct.pack(">BBH", _TEXT, 126, size)
        if size < 2**16
        else struct.pack(">BBQ", _TEXT, 127, size)
    )
