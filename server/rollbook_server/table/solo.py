"""A roll with no table."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollbook_protocol.board import Board
from rollbook_protocol.events import Rolled, Told
from rollbook_protocol.state import GM, Seat, State
from rollbook_server.rules import rule_set
from rollbook_server.rules.throws import Draw, Throw
from rollbook_server.table.moves import play, split_verb
from rollbook_server.table.switches import opening_house
from rollbook_server.table.verbs import scene_verbs


def solo(rules_name: str, text: str, faces: Sequence[int], draw: Draw) -> list[Told]:
    """`text` is notation, or a game's own line such as "test 8D vs 2". `faces` replace `draw`."""
    rules = rule_set(rules_name)
    line = "/" + text.strip().removeprefix("/")
    if split_verb(line)[0] not in scene_verbs(rules):
        line = f"/roll {text}"
    board = Board(house=opening_house(rules, "", {}))
    # One throw feeds all the line's rolls, and refuses faces that do not fit.
    given = Throw("roll", draw, ",".join(map(str, faces)))
    seat = Seat(GM, "", "gm")
    told = play(State(rules=rules.name), board, seat, 1, line, given.draw).told
    given.finish()
    if not faces:
        return told
    return [replace(t, dice=(), entered=t.faces) if isinstance(t, Rolled) else t for t in told]
