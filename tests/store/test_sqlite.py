import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from rollbook_server.store import StoreError
from rollbook_server.store.sqlite.file import FILE_NAME
from tests.store.records import fill, record


async def test_files_are_private_and_every_commit_is_synced(opened, tmp_path):
    store = await opened()
    await fill(store, "t", 2)
    files = [tmp_path / "data", *(tmp_path / "data").iterdir()]
    assert [file.stat().st_mode & 0o077 for file in files] == [0] * 4
    assert store._writer.execute(
        "SELECT * FROM pragma_journal_mode, pragma_synchronous"
    ).fetchall() == [("wal", 2)]


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b"a shopping list" * 99), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "Upgrade Rollbook"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another program"),
    ],
)
async def test_a_file_that_cannot_be_used_is_named_and_left_alone(opened, tmp_path, spoil, says):
    await (await opened()).close()
    path = tmp_path / "data" / FILE_NAME
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"{FILE_NAME}.*{says}"):
        await opened()
    assert path.read_bytes() == before


@pytest.mark.parametrize("folder", ["file", "file/below"])
async def test_a_folder_that_cannot_be_made(opened, tmp_path, folder):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="as the data folder"):
        await opened(folder=folder)


async def test_a_full_disk_refuses_writes_until_there_is_room(opened):
    store = await opened()
    await fill(store, "t")
    big = record(2, data=bytes(100_000), command="c", grants={"ola": "t"})
    store._writer.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="is full"):
        await store.append("t", big)
    assert (await store.head("t"), await store.grants("t")) == ((1, "a1"), {})
    store._writer.execute("PRAGMA max_page_count = 100000")
    assert await store.append("t", big)


async def test_close_finishes_the_writes_that_it_has_taken(opened):
    store = await opened()
    await fill(store, "t")
    write = asyncio.create_task(store.append("t", record(2)))
    await asyncio.sleep(0)
    await store.close()
    assert await write
    with pytest.raises(StoreError, match="closed"):
        await store.append("t", record(3))


RIVAL = """
import asyncio, pathlib, sys
from rollbook_server.store import Keys, Record, open_store

async def main(folder, name):
    store = await open_store(data=pathlib.Path(folder))
    await store.create("t", Keys(b"", b""), Record(1, "", "first", b""))
    for number in range(40):
        mine = f"{name}{number}"
        while True:
            seq, prev = await store.head("t")
            if await store.append("t", Record(seq + 1, prev, mine, prev.encode(), mine)):
                break
    await store.close()
    assert "redis" not in sys.modules

asyncio.run(main(*sys.argv[1:]))
"""


async def test_processes_that_share_a_new_folder_write_one_chain(opened, tmp_path):
    rivals = [subprocess.Popen([sys.executable, "-c", RIVAL, tmp_path / "data", n]) for n in "abc"]
    assert [rival.wait() for rival in rivals] == [0, 0, 0]
    records = await (await opened()).records("t", 1, 999)
    assert len({each.command for each in records}) == len(records) == 120
    assert all(each.data.decode() == each.prev for each in records)
