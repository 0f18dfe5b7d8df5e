from contextlib import ExitStack

import pytest

from tests.support.redis import RedisServer
from tests.support.server import ServerProcess


@pytest.fixture(scope="module")
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="module")
def nodes(redis, tmp_path_factory):
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("nodes")
        nodes = [stack.enter_context(ServerProcess(folder, redis.url)) for _ in range(3)]
        yield nodes
    for node in nodes:
        assert "error:" not in node.log.read_text()


@pytest.fixture
def urls(nodes):
    return [node.url for node in nodes]


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request):
    return request.getfixturevalue("redis").url if request.param == "redis" else None


@pytest.fixture
def node(store_url, tmp_path):
    """One node, on each store in turn."""
    with ServerProcess(tmp_path, store_url) as node:
        yield node
    assert "error:" not in node.log.read_text()


@pytest.fixture
def store_flags(store_url, node):
    return ["--redis", store_url] if store_url else ["--data", node.data]
