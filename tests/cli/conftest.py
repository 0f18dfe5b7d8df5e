import pytest

from tests.cli.running import Rollbook
from tests.support.server import ServerProcess


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    flags = ["--tables-per-hour", "0", "--requests-per-second", "0"]
    with ServerProcess(tmp_path_factory.mktemp("server"), flags=flags) as server:
        yield server


@pytest.fixture
def rollbook(capfdbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Rollbook(capfdbinary)
