"""A roll with no table."""

from collections.abc import Sequence

from rollbook_protocol.board import Board
from rollbook_protocol.events import Told
from rollbook_protocol.state import GM, Seat, State
from rollbook_server.rules import rule_set
from rollbook_server.rules.throws import Draw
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
    typed = [",".join(map(str, faces))] if faces else None
    seat = Seat(GM, "", "gm")
    return play(State(rules=rules.name), board, seat, 1, line, draw, typed=typed).told
