import pytest

from rollbook_client import Client, Refusal
from tests.faults.crowd import party, rollbook, until


async def test_relink_and_delete_reach_the_seats(node, store_flags):
    async with party([node.url]) as table:
        relinked = await rollbook("relink", table.links.table, "--server", node.url, *store_flags)
        await until(lambda: table.gm.ended)
        assert table.gm.ended.code == "bad_token"
        async with Client(relinked["gm"]) as gm:
            assert (await gm.table.links()).invite != table.links.invite
            await table.ana.send("still here")
            await rollbook("delete", table.links.table, "--yes", *store_flags)
            with pytest.raises(Refusal, match="no such table"):
                await gm.until(lambda: False)
