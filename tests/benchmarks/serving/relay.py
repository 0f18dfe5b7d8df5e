"""The floor: a bare Starlette relay that appends to the same store and fans out."""

import asyncio
import sys
from collections import defaultdict
from pathlib import Path

import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute

from rollbook_server.store import Keys, Record, open_store


class Table:
    def __init__(self):
        self.sockets = []
        self.lock = asyncio.Lock()
        self.seq = 0


async def main(port, data, redis):
    store = await open_store(data=Path(data), redis=redis)
    tables = defaultdict(Table)

    def record(seq, text):
        return Record(seq, f"{seq - 1:064}", f"{seq:064}", text.encode(), f"c{seq}")

    async def relay(socket):
        await socket.accept()
        name = await socket.receive_text()
        table = tables[name]
        async with table.lock:
            if not table.seq:
                await store.create(name, Keys(bytes(32), bytes(32)), record(1, "{}"))
                table.seq = 1
        table.sockets.append(socket)
        await socket.send_text('{"seq":1}')
        async for command in socket.iter_text():
            async with table.lock:
                table.seq += 1
                text = f'{{"seq":{table.seq},"command":{command}}}'
                assert await store.append(name, record(table.seq, text))
                for other in table.sockets:
                    await other.send_text(text)
        table.sockets.remove(socket)

    config = uvicorn.Config(
        Starlette(routes=[WebSocketRoute("/ws", relay)]),
        port=int(port),
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        backlog=4096,
        log_level="critical",
    )
    await uvicorn.Server(config).serve()


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
