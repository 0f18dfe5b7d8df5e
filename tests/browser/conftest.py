import pytest

from tests.browser.building import build_page
from tests.browser.driving import Visitors, chromium
from tests.support.server import ServerProcess


@pytest.fixture(scope="session", autouse=True)
def built_page():
    build_page()


# Playwright holds the thread's event loop, which the tests of other packages need back.
@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Shared. A test that stops a server starts its own."""
    with ServerProcess(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(url, PHONE, color_scheme="dark")` gives a page. A script's error fails the test."""
    visitors = Visitors(browser)
    yield visitors
    visitors.leave()
    assert visitors.errors == []
