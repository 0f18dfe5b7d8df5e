"""Answers as CSV."""

import csv
import io
from collections.abc import Iterator

from rollbook_server.odds.answers import Answer, Forecast, RollOdds, Study, Timeline

_Cell = str | float | None
_TRACKS = ("flesh", "trauma", "ego")


def as_csv(answer: Answer) -> bytes:
    """In UTF-8 with a BOM, without which Excel garbles Polish letters."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(value) for value in row] for row in _rows(answer))
    return text.getvalue().encode("utf-8-sig")


def _cell(value: _Cell) -> _Cell:
    if isinstance(value, float):
        return float(f"{value:.12g}")
    if not isinstance(value, str):
        return value
    # A spreadsheet takes "=A1" for a formula and "1-2" for a date, unless an apostrophe leads.
    return value if value[:1].isalpha() else f"'{value}"


def _rows(answer: Answer) -> Iterator[tuple[_Cell, ...]]:
    match answer:
        case RollOdds():
            yield answer.measure, "chance"
            yield from answer.distribution.items()
        case Forecast():
            whole = ("method", "win", "lose", "draw", "stalemate", "margin", "rounds")
            yield "name", "side", "dies", "falls", *(f"{name} left" for name in _TRACKS), *whole
            figures = [getattr(answer, name) for name in whole]
            for fate in answer.fighters:
                left = [fate.left[name] for name in _TRACKS]
                yield fate.name, fate.side, fate.dies, fate.falls, *left, *figures
        case Study():
            columns = ("label", "method", "win", "lose", "draw", "margin", "rounds", "change")
            yield columns
            for row in answer.rows:
                yield tuple(getattr(row, name) for name in columns)
        case Timeline():
            yield "seq", "round", "win", "margin"
            for point in answer.points:
                yield point.seq, point.round, point.win, point.margin
