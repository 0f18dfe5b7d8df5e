"""Each seat's luck, from the copy of whoever asks."""

import asyncio
from dataclasses import dataclass, field
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_protocol.entries import copy_for, read_entry
from rollbook_server.audit.luck import Tally
from rollbook_server.web import shelf
from rollbook_server.web.access import Visitor, answer, visitor

# About a millisecond of counting, after which live play has its turn.
_PAGE = 50


@dataclass
class _Count:
    tally: Tally = field(default_factory=Tally)
    # Of the last entry counted.
    hash: str = ""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


@lru_cache(maxsize=256)
def _count_for(table: str, seat: str) -> _Count:
    """Kept, so that asking again reads only what is new."""
    return _Count()


async def _luck(request: Request) -> Response:
    caller = await visitor(request)
    count = _count_for(caller.table, caller.seat.id)
    async with count.lock:
        await _catch_up(count, caller)
        return answer(await asyncio.to_thread(count.tally.luck))


async def _catch_up(count: _Count, caller: Visitor) -> None:
    store, table = caller.store, caller.table
    if count.tally.seq and not await shelf.holds(store, table, count.tally.seq, count.hash):
        count.tally = Tally()
    while count.tally.seq < caller.state.seq:
        page = await store.read(table, count.tally.seq, _PAGE)
        if not page:
            return
        for stored in page:
            entry = read_entry(copy_for(caller.seat.id, stored))
            count.tally.add(entry)
            count.hash = entry.hash
        await asyncio.sleep(0)


routes = [Route("/api/tables/{table}/luck", _luck)]
