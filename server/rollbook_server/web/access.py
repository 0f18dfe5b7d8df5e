"""What every route needs: who is asking, what they sent, and how to answer."""

from typing import TypeVar

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat, State
from rollbook_server.store import Store
from rollbook_server.table import state_for
from rollbook_server.web.lobby import Lobby
from rollbook_server.web.options import Options
from rollbook_server.web.pacing import AddressLimits
from rollbook_server.web.welcome import seat_of

T = TypeVar("T")

BODY_BYTES = 64_000


class Node(msgspec.Struct, frozen=True):
    """This server."""

    lobby: Lobby
    options: Options
    limits: AddressLimits
    # Where friends can reach it. Empty where only this machine can.
    address: str


class Visitor(msgspec.Struct, frozen=True):
    table: str
    seat: Seat
    # As this seat sees it.
    state: State
    # Its entries have every part open: pass them through `copy_for`.
    store: Store


def node_of(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def token_of(request: Request) -> str:
    return request.headers.get("authorization", "").rpartition(" ")[2]


async def visitor(request: Request) -> Visitor:
    """The seat whose token came with a request under /api/tables/{table}."""
    lobby, table = node_of(request).lobby, request.path_params["table"]
    async with lobby.visit(table, token_of(request)) as (host, holder), host.scribe.lock:
        await host.scribe.catch_up()
        seat = seat_of(host.state, holder)
        return Visitor(table, seat, state_for(host.state, seat.id), lobby.store)


async def body(request: Request, kind: type[T]) -> T:
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > BODY_BYTES:
            raise Refusal("too_large", f"A request has at most {BODY_BYTES:,} bytes.")
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(
            "bad_request", f"The request is not as expected: {str(error)[:200]}"
        ) from None


def number(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name, str(default))
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Refusal("bad_request", f"{name} must be a whole number.")
    return int(text)


def answer(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
