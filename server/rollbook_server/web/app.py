"""The Starlette application."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from rollbook_protocol.refusal import Refusal
from rollbook_server.web import luck, page, routes
from rollbook_server.web.access import Node, address_of, node_of
from rollbook_server.web.conversation import converse
from rollbook_server.web.gate import Gate, check_caller


def make_app(node: Node) -> Starlette:
    app = Starlette(
        routes=[
            WebSocketRoute("/ws", _Socket()),
            Route("/healthz", _health),
            Route("/readyz", _ready),
            Route("/metrics", _metrics),
            *routes.routes,
            *luck.routes,
            *page.routes,
        ],
        middleware=[Middleware(Gate), Middleware(GZipMiddleware, compresslevel=4)],
        exception_handlers={404: _not_found, 405: _not_found},
    )
    app.state.node = node
    return app


class _Socket:
    """Plain ASGI: Starlette's WebSocket would check its state again for every frame sent."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        socket = WebSocket(scope, receive, send)
        await socket.accept()
        node = node_of(socket)

        @contextmanager
        def admit() -> Iterator[None]:
            check_caller(socket)
            with node.limits.socket(address_of(socket)):
                yield

        async def next_frame() -> str | bytes | None:
            message = await receive()
            if message["type"] != "websocket.receive":
                return None
            data: str | bytes = message.get("text") or message.get("bytes") or ""
            return data

        await converse(node.lobby, _Wire(send), next_frame, admit)


class _Wire:
    __slots__ = ("_send",)

    def __init__(self, send: Send) -> None:
        self._send = send

    async def send_text(self, data: str) -> None:
        await self._send({"type": "websocket.send", "text": data})

    async def close(self, code: int) -> None:
        await self._send({"type": "websocket.close", "code": code})


async def _health(request: Request) -> Response:
    return PlainTextResponse("ok\n")


async def _ready(request: Request) -> Response:
    lobby = node_of(request).lobby
    if lobby.draining:
        raise Refusal("shutting_down", "This server is stopping.")
    await lobby.store.ping()
    return PlainTextResponse("ready\n")


async def _metrics(request: Request) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def _not_found(request: Request, error: Exception) -> Response:
    raise Refusal("not_found", "There is no such route, or it takes another method.")
