import pytest

from rollbook_server.web.options import Options
from rollbook_server.web.serve import running


@pytest.fixture
def options(tmp_path):
    return Options(port=0, data=tmp_path / "data", requests_per_second=0)


@pytest.fixture
async def address(options):
    async with running(options) as address:
        yield address
