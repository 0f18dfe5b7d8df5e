"""Stores and backups of format 1 open for ever. The files in golden/ are never made again."""

import shutil
from pathlib import Path

import pytest

from rollbook_server.store.backup import restore
from tests.store.records import KEYS, record
from tests.support.redis import RedisServer

GOLDEN = Path(__file__).parent / "golden"
RECORDS = [
    record(1, grants={"gm": "old", "invite": "kept"}),
    record(2, command="s1/roll"),
    record(3, grants={"gm": "new"}),
]


async def assert_opens(store):
    assert await store.tables() == ["golden"]
    assert await store.records("golden", 0, 9) == RECORDS
    assert await store.keys("golden") == KEYS
    assert await store.grants("golden") == {"gm": "new", "invite": "kept"}
    assert not await store.append("golden", record(4, command="s1/roll"))
    assert await store.append("golden", record(4))


async def test_a_data_folder(opened, tmp_path):
    shutil.copytree(GOLDEN / "data", tmp_path / "data")
    await assert_opens(await opened())


@pytest.mark.parametrize("name", ["redis-server", "valkey-server"])
async def test_a_redis_dump(opened, name):
    server = RedisServer({"appendonly": "no"}, name=name)
    shutil.copy(GOLDEN / "dump.rdb", server.folder)
    with server:
        await assert_opens(await opened(server.url))


async def test_a_backup(opened):
    store = await opened()
    await restore(store, GOLDEN / "backup", mark=lambda staged, table: staged.ping())
    await assert_opens(store)
