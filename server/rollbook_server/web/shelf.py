"""Reading a table back from the store."""

import asyncio
from collections.abc import AsyncIterator
from importlib.metadata import version

import msgspec

from rollbook_protocol.entries import copy_for, read_entry
from rollbook_protocol.state import State, fold
from rollbook_server.store import Store, StoreError
from rollbook_server.table import Book, enter

PAGE = 250
SNAPSHOT_EVERY = 128
# Raise the first number when Book's fold changes. Other snapshots are passed over.
_SNAPSHOT = f"1/{version('rollbook')}\n".encode()
_BOOK = msgspec.json.Decoder(Book)


def snapshot(book: Book) -> bytes:
    return _SNAPSHOT + msgspec.json.encode(book)


async def read(store: Store, table: str, after: int, count: int) -> list[bytes]:
    """Entries that are known to have been stored."""
    found = await store.read(table, after, count)
    if len(found) < count:
        raise StoreError(f"The store no longer holds entry {after + len(found) + 1}.")
    return found


async def pages(store: Store, table: str, after: int, until: int) -> AsyncIterator[list[bytes]]:
    """The stored entries up to `until`. Live tables get a turn between pages."""
    while after < until:
        page = await read(store, table, after, min(PAGE, until - after))
        after += len(page)
        yield page
        await asyncio.sleep(0)


def check_end(stored: list[bytes], hash: str) -> None:
    """A failover in mid-read must not pass for a log that was tampered with."""
    if stored and read_entry(stored[-1]).hash != hash:
        raise StoreError("The log changed while it was read.")


async def load_book(store: Store, table: str) -> Book:
    book = await _from_snapshot(store, table)
    while True:
        page = await store.read(table, book.state.seq, PAGE)
        for stored in page:
            book = enter(book, read_entry(stored))
        if len(page) < PAGE:
            return book


async def state_at(store: Store, table: str, seat: str, seq: int) -> State:
    """The fold of the seat's own copy."""
    state = State()
    async for page in pages(store, table, 0, seq):
        for stored in page:
            state = fold(state, read_entry(copy_for(seat, stored)))
    return state


async def holds(store: Store, table: str, seq: int, hash: str) -> bool:
    found = await store.read(table, seq - 1, 1) if seq > 0 else []
    return bool(found) and read_entry(found[0]).hash == hash


async def _from_snapshot(store: Store, table: str) -> Book:
    saved = await store.snapshot(table)
    if not saved or not saved.startswith(_SNAPSHOT):
        return Book()
    try:
        book = _BOOK.decode(memoryview(saved)[len(_SNAPSHOT) :])
    except msgspec.DecodeError:
        return Book()
    return book if await holds(store, table, book.state.seq, book.state.hash) else Book()
