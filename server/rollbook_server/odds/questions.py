"""What a server asks its odds process. None of it can hold a seed. This loads no NumPy."""

from typing import Literal

from msgspec import Struct

from rollbook_protocol.board import Board
from rollbook_protocol.events import Rolled
from rollbook_protocol.state import Seat
from rollbook_server.odds.fights.matchup import Matchup
from rollbook_server.odds.fights.steps import Step

Topic = Literal["fight", "matters", "tactics", "presets", "builds", "sweep"]


class _Question(Struct, frozen=True, tag=True, kw_only=True):
    csv: bool = False


class OfLine(_Question, frozen=True):
    rules: str
    board: Board
    seat: Seat
    line: str


class OfRoll(_Question, frozen=True):
    rules: str
    roll: Rolled


class OfFight(_Question, frozen=True):
    topic: Topic
    matchup: Matchup
    # None: as many as are answered in a few seconds.
    fights: int | None
    seed: int
    who: str
    most: int


class OfPastFight(_Question, frozen=True):
    steps: list[Step]


Question = OfLine | OfRoll | OfFight | OfPastFight


class Reply(Struct, frozen=True):
    """The answer as JSON or CSV, or else a refusal's code and message."""

    body: bytes = b""
    refusal: tuple[str, str] | None = None
