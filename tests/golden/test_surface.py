from tests.golden import surface


def test_nothing_public_has_gone():
    assert list(surface.broken()) == []


def test_all_that_is_public_is_listed():
    assert sorted(surface.surface()) == surface.LISTED.read_text().splitlines()
