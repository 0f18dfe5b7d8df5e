"""Backup and restore, between any two stores, while nodes serve them."""

import tempfile
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import Literal

from rollbook_protocol.refusal import Refusal, did_you_mean
from rollbook_server.store.archive import Copy, read_archive, write_archive
from rollbook_server.store.contract import Record, Store, StoreError
from rollbook_server.store.sqlite import SqliteStore

PAGE = 1000

# "kept": the store has all that the backup has, and "ahead": it has more.
Outcome = Literal["restored", "kept", "ahead"]


async def back_up(store: Store, path: Path, only: Collection[str] = ()) -> dict[str, int]:
    """The number of entries saved for each table. Each is saved as it stood at one moment."""
    saved = {}
    tables = _chosen(await store.tables(), only, "The store")
    with write_archive(path) as add:
        for table in tables:
            if copy := await _copy(store, table):
                add(copy)
                saved[table] = len(copy.records)
    return saved


async def restore(
    store: Store,
    path: Path,
    mark: Callable[[Store, str], Awaitable[object]],
    only: Collection[str] = (),
    *,
    force: bool = False,
) -> dict[str, Outcome]:
    """`mark` appends to a table before any node can see it, so no old secret is used again.

    Without `force`, no entry that the store holds is lost.
    """
    with tempfile.TemporaryDirectory(prefix="rollbook-restore-") as scratch:
        staged = SqliteStore(Path(scratch))
        try:
            for copy in read_archive(path):
                if not only or copy.table in only:
                    await staged.replace(*copy, None)
            tables = _chosen(await staged.tables(), only, str(path))
            heads = {table: await store.head(table) for table in tables}
            plan = {
                table: await _plan(staged, store, table, heads[table], force) for table in heads
            }
            due = [table for table in tables if plan[table] == "restored"]
            for table in due:
                await mark(staged, table)
            for table in due:
                await _put(staged, store, table, heads[table], force)
            return plan
        finally:
            await staged.close()


def _chosen(tables: list[str], only: Collection[str], where: str) -> list[str]:
    for table in only:
        if table not in tables:
            hint = did_you_mean(table, tables)
            raise Refusal("no_table", f"{where} holds no table {table}.{hint}")
    return [table for table in tables if not only or table in only]


async def _copy(store: Store, table: str) -> Copy | None:
    """None where the table is gone."""
    # A restore may swap the table while it is read.
    for _ in range(3):
        head, keys = await store.head(table), await store.keys(table)
        if not head and not keys:
            return None
        records: list[Record] = []
        last = head[0] if head else 0
        while page := await store.records(table, len(records), min(PAGE, last - len(records))):
            records += page
        if keys and len(records) == last and (copy := Copy(table, keys, records)).is_whole:
            return copy
    raise StoreError(f"Parts of table {table} are missing from the store. Restore or delete it.")


async def _plan(
    staged: Store, store: Store, table: str, head: tuple[int, str] | None, force: bool
) -> Outcome:
    saved = await staged.head(table)
    if head is None or saved is None:
        return "restored"
    shared = min(head[0], saved[0])
    if await store.read(table, shared - 1, 1) != await staged.read(table, shared - 1, 1):
        if force:
            return "restored"
        raise Refusal(
            "log_differs",
            f"Table {table} has entries that differ from the backup's. Nothing was restored."
            " --force puts the backup in their place, and --table picks other tables.",
        )
    if head[0] > saved[0]:
        return "restored" if force else "ahead"
    return "kept" if head == saved else "restored"


async def _put(
    staged: Store, store: Store, table: str, head: tuple[int, str] | None, force: bool
) -> None:
    copy = await _copy(staged, table)
    assert copy
    for _ in range(20 if force else 1):
        if await store.replace(*copy, head[1] if head else None):
            return
        head = await store.head(table)
    raise Refusal("busy", f"Table {table} changed while it was being restored. Try again.")
