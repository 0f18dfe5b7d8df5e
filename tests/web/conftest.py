import pytest

from tests.web.wire import serving


@pytest.fixture
async def server(tmp_path):
    async with serving(data=tmp_path) as server:
        yield server


@pytest.fixture
async def table(server):
    return await server.open_table()
