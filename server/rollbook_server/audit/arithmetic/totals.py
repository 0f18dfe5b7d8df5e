"""Rolls whose result follows from their own faces."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rollbook_protocol.events import Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_server import notation
from rollbook_server.audit.comparing import Misruled
from rollbook_server.rules.strefa_zero import d10
from rollbook_server.rules.throws import Draw


def in_notation(rolled: Rolled) -> Rolled:
    try:
        expression = notation.parse(rolled.reading)
    except Refusal:
        # A reading may be longer than anyone is allowed to type.
        return rolled
    with _faces(rolled) as draw:
        outcome = notation.roll(expression, draw)
    return replace(rolled, total=outcome.total, working=outcome.working)


def in_strefa_zero(rolled: Rolled) -> Rolled:
    base = next((term.value for term in rolled.result if term.label == "Base"), 0)
    if rolled.terms and sum(term.value for term in rolled.terms) != base:
        raise Misruled(f"The test has a base of {base}, which its parts do not add up to.")
    with _faces(rolled) as draw:
        result = d10.roll_test(base, draw)
    outcome = "critical " * result.critical + ("success" if result.success else "failure")
    figures = Term("Base", base), Term("Quality", result.quality)
    return replace(rolled, total=result.quality, result=figures, outcome=outcome)


@contextmanager
def _faces(rolled: Rolled) -> Iterator[Draw]:
    """Draws the roll's own faces, which must all be used."""
    faces = iter(rolled.faces)
    wrong = Misruled(f"The {rolled.what} does not have the dice that {rolled.reading} takes.")

    def draw(sides: int) -> int:
        shown, face = next(faces, (0, 0))
        if shown != sides:
            raise wrong
        return face

    yield draw
    if next(faces, None):
        raise wrong
