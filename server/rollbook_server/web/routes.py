"""The HTTP routes for opening, joining and reading tables."""

import hmac
from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import Raw
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from rollbook_protocol import messages as m
from rollbook_protocol.canon import canon
from rollbook_protocol.entries import copy_for
from rollbook_protocol.links import Link
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import GM
from rollbook_server.rules import rule_set, rule_set_names
from rollbook_server.table import describe
from rollbook_server.web import demo, seating, shelf, tokens
from rollbook_server.web.access import address_of, answer, body, node_of, number, token_of, visitor
from rollbook_server.web.welcome import seat_of

_PAGE_ENTRIES = 1000
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


async def games(request: Request) -> Response:
    found = []
    for name in rule_set_names():
        # One broken plugin must not take the other games away.
        with suppress(Refusal):
            found.append(describe(rule_set(name)))
    return answer(found)


async def server(request: Request) -> Response:
    node = node_of(request)
    return answer({"address": node.address, "needs_key": bool(node.options.key)})


async def open_table(request: Request) -> Response:
    node, wish = node_of(request), await body(request, m.NewTable)
    if node.options.key and not hmac.compare_digest(
        *map(tokens.grant, (wish.key, node.options.key))
    ):
        raise Refusal("bad_key", "This server opens tables only with its key. Ask its keeper.")
    node.limits.new_table(address_of(request))
    return answer(await _links(request, *await node.lobby.open_table(wish)), 201)


async def open_demo(request: Request) -> Response:
    node = node_of(request)
    if node.options.key:
        raise Refusal("bad_key", "This server opens tables only with its key, so it has no demo.")
    node.limits.new_table(address_of(request))
    table, _ = await node.lobby.open_table(demo.DEMO_TABLE, demo.DEMO)
    async with node.lobby.hosting(table) as host:
        seat, token = await demo.set_the_scene(host)
    return answer(m.SeatLink(seat, _link(request, table, token)), 201)


async def info(request: Request) -> Response:
    table = request.path_params["table"]
    async with node_of(request).lobby.visit(table, token_of(request)) as (host, holder):
        if holder == tokens.INVITE:
            state = host.state
            return answer(m.TableInfo(table, state.name, state.rules, "invite", "", state.closed))
        async with host.scribe.lock:
            await host.scribe.catch_up()
            state, seat = host.state, seat_of(host.state, holder)
    return answer(m.TableInfo(table, state.name, state.rules, seat.role, seat.id, state.closed))


async def delete(request: Request) -> Response:
    table, lobby = request.path_params["table"], node_of(request).lobby
    async with lobby.visit(table, token_of(request)) as (host, holder):
        _only_gm(holder)
        await lobby.store.delete(table)
        host.grew(0)
    return Response(status_code=204)


async def join(request: Request) -> Response:
    table, invite = request.path_params["table"], token_of(request)
    wish = await body(request, m.NewSeat)
    async with node_of(request).lobby.visit(table, invite) as (host, holder):
        if holder != tokens.INVITE:
            raise Refusal("not_an_invite", "This link is no invite. Ask the GM for the invite.")
        seat, token = await seating.take_seat(host, invite, wish)
    return answer(m.SeatLink(seat, _link(request, table, token)), 201)


async def links(request: Request) -> Response:
    table, token = request.path_params["table"], token_of(request)
    async with node_of(request).lobby.visit(table, token) as (_, holder):
        _only_gm(holder)
    return answer(await _links(request, table, token))


async def replace_link(request: Request) -> Response:
    table, gm_token = request.path_params["table"], token_of(request)
    wish = await body(request, m.NewLink)
    async with node_of(request).lobby.visit(table, gm_token) as (host, holder):
        _only_gm(holder)
        token = await seating.replace_link(host, gm_token, wish.holder)
    return answer(m.SeatLink(wish.holder, _link(request, table, token, to_share=True)))


async def export(request: Request) -> Response:
    table, lobby = request.path_params["table"], node_of(request).lobby
    async with lobby.visit(table, token_of(request)) as (host, holder), host.scribe.lock:
        await host.scribe.catch_up()
        seat, receipt = seat_of(host.state, holder), host.receipt()

    async def lines() -> AsyncIterator[bytes]:
        async for page in shelf.pages(lobby.store, table, 0, receipt.receipt.seq):
            yield b"".join(copy_for(seat.id, stored) + b"\n" for stored in page)
        shelf.check_end(page, receipt.receipt.hash)
        yield canon(receipt) + b"\n"

    headers = {"content-disposition": f'attachment; filename="rollbook-{table}.jsonl"'}
    return StreamingResponse(lines(), headers=headers, media_type="application/jsonl")


async def entries(request: Request) -> Response:
    who, after = await visitor(request), number(request, "after", 0)
    until = min(who.state.seq, after + min(number(request, "limit", 100), _PAGE_ENTRIES))
    pages = shelf.pages(who.store, who.table, after, until)
    return answer([Raw(copy_for(who.seat.id, stored)) async for page in pages for stored in page])


async def state(request: Request) -> Response:
    who = await visitor(request)
    seq = number(request, "at", who.state.seq)
    if seq > who.state.seq:
        raise Refusal("no_entry", f"There is no entry {seq}. They go from 1 to {who.state.seq}.")
    if seq == who.state.seq:
        return answer(who.state)
    return answer(await shelf.state_at(who.store, who.table, who.seat.id, seq))


def _only_gm(holder: str) -> None:
    if holder != GM:
        raise Refusal("gm_only", "Only the GM may do this.")


def _link(request: Request, table: str, token: str, *, to_share: bool = False) -> str:
    node = node_of(request)
    # A link to this machine is no use to a friend.
    shared = to_share and request.url.hostname in _THIS_MACHINE and node.address
    server = node.options.public_url or shared or str(request.base_url).rstrip("/")
    return str(Link(server, table, token))


async def _links(request: Request, table: str, gm_token: str) -> m.TableLinks:
    grants = await node_of(request).lobby.store.grants(table)
    invite, watch = (
        _link(request, table, tokens.shared_token(gm_token, grants[holder]), to_share=True)
        for holder in (tokens.INVITE, tokens.WATCH)
    )
    return m.TableLinks(table, _link(request, table, gm_token), invite, watch)


routes = [
    Route("/api/rules", games),
    Route("/api/server", server),
    Route("/api/demo", open_demo, methods=["POST"]),
    Route("/api/tables", open_table, methods=["POST"]),
    Route("/api/tables/{table}", info),
    Route("/api/tables/{table}", delete, methods=["DELETE"]),
    Route("/api/tables/{table}/seats", join, methods=["POST"]),
    Route("/api/tables/{table}/links", links),
    Route("/api/tables/{table}/links", replace_link, methods=["POST"]),
    Route("/api/tables/{table}/log", export),
    Route("/api/tables/{table}/entries", entries),
    Route("/api/tables/{table}/state", state),
]
