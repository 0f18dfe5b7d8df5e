"""Playing one line on the board."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rollbook_protocol.board import Board
from rollbook_protocol.events import KeptRoll, Noted, Told
from rollbook_protocol.refusal import Refusal, did_you_mean
from rollbook_protocol.state import Seat, State
from rollbook_protocol.text import plain
from rollbook_server.rules import RuleSet, Scene, Verb, Words, rule_set
from rollbook_server.rules.throws import Cup, Draw
from rollbook_server.table.switches import defaults
from rollbook_server.table.verbs import scene_verbs

_VERB = re.compile(r"[\s\ufeff\u200b]*/\s*([^\W\d_]+(?:-[^\W\d_]+)*|)(.*)", re.DOTALL)


# Each line is asked about several times on its way.
@lru_cache(maxsize=8)
def split_verb(text: str) -> tuple[str | None, str]:
    """A line's verb and the rest. Chat has no verb."""
    found = _VERB.match(text)
    return (plain(found[1]), found[2]) if found else (None, text)


def find_verb(rules: RuleSet, name: str, others: Iterable[str] = ()) -> Verb:
    verbs = scene_verbs(rules)
    if verb := verbs.get(name):
        return verb
    known = [*verbs, *others]
    starting = [full for full in known if len(name) >= 3 and full.startswith(name)]
    if len(starting) == 1 and starting[0] in verbs:
        return verbs[starting[0]]
    hint = did_you_mean(name, (f"/{full}" for full in known))
    raise Refusal("unknown_command", f"There is no /{name[:40]}.{hint} /help lists them all.")


def check_gm(seat: Seat, verb: str) -> None:
    if seat.role != "gm":
        raise Refusal("gm_only", f"Only the GM may use /{verb}.")


def allowed_verb(rules: RuleSet, seat: Seat, text: str) -> tuple[Verb, str]:
    """The line's verb, if this seat may use it, and the rest of the line."""
    name, rest = split_verb(text)
    verb = find_verb(rules, name or "")
    if verb.gm_only:
        check_gm(seat, verb.name)
    return verb, rest


def may_enter_dice(board: Board, seat: Seat) -> bool:
    return board.house.get("entered-dice", "gm") in ("all", seat.role)


def play(
    state: State,
    board: Board,
    seat: Seat,
    seq: int,
    text: str,
    draw: Draw,
    *,
    file: tuple[str, str] = ("", ""),
    amendment: str = "",
    kept: Sequence[KeptRoll] | None = None,
    typed: list[str] | None = None,
) -> Scene:
    """The scene after the line. With `kept` dice, those that the line typed are among them."""
    rules = rule_set(state.rules)
    verb, rest = allowed_verb(rules, seat, text)
    start = with_new_rules(rules, board)

    def attempt(*, join_names: bool) -> Scene:
        words = Words(rest, verb.usage, amendment)
        entered = words.entered()
        by_hand = typed or (entered if kept is None else [])
        if by_hand:
            _check_may_enter(board, seat)
        cup = Cup(draw, by_hand, kept or (), earlier=() if kept is None else entered)
        scene = Scene(start, seat, seq, cup)
        scene.file, scene.seats = file, state.seats
        if join_names and (amendment or len(words) > 1):
            words.join_names(c.name for c in scene.seen())
        verb.run(scene, words)
        return scene

    try:
        scene = attempt(join_names=True)
    except Refusal as refusal:
        # In "/damage Goblin 2", the 2 is the damage after all.
        if refusal.code != "usage":
            raise
        try:
            scene = attempt(join_names=False)
        except Refusal:
            raise refusal from None
    scene.cup.finish()
    if scene.board is start:
        scene.board = board
    else:
        settle(rules, start, scene)
    return scene


def settle(rules: RuleSet, before: Board, scene: Scene) -> None:
    """Let the rules draw the consequences. Those are no secret, even where the line is."""
    own = len(scene.told)
    rules.settle(scene)
    for id, combatant in scene.board.combatants.items():
        if before.combatants.get(id) is not combatant:
            scene.change(id, health=rules.health(combatant))
    if scene.audience != "all" or scene.announced:
        kept: list[Told] = []
        for index, told in enumerate(scene.told):
            if isinstance(told, Noted) and (index >= own or told.tone == "heading"):
                scene.announced.append(told)
            else:
                kept.append(told)
        scene.told = kept


def with_new_rules(rules: RuleSet, board: Board) -> Board:
    """A table may be older than a house rule, which then has its default."""
    usual = defaults(rules)
    return (
        board if usual.keys() <= board.house.keys() else replace(board, house=usual | board.house)
    )


def _check_may_enter(board: Board, seat: Seat) -> None:
    if not may_enter_dice(board, seat):
        message = 'You may not type in dice here: leave out "rolled". The GM can allow it with '
        raise Refusal("no_entered_dice", message + "/house entered-dice all.")
