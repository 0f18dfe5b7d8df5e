"""The odds of a typed line, read by the table's own rules from what one seat can see."""

import re

from msgspec.structs import replace

from rollbook_protocol.board import Board
from rollbook_protocol.events import Rolled
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat
from rollbook_server.notation import Expression, parse
from rollbook_server.notation.tree import Operation, Pool
from rollbook_server.odds import degenesis, strefa_zero
from rollbook_server.odds.answers import RollOdds
from rollbook_server.odds.distribution import Budget
from rollbook_server.odds.expressions import distribution_of
from rollbook_server.odds.tallies import tallies
from rollbook_server.rules import Scene, Words, read_notation, rule_set
from rollbook_server.rules.throws import Cup, rehearsal
from rollbook_server.table.moves import find_verb, split_verb

_NOTATION = ("roll", "gmroll", "blindroll")
_GAMES = {
    ("degenesis", "test"): degenesis.test_odds,
    ("degenesis", "attack"): degenesis.attack_odds,
    ("strefa-zero", "test"): strefa_zero.test_odds,
}


def line_odds(rules_name: str, board: Board, seat: Seat, text: str, budget: Budget) -> RollOdds:
    rules = rule_set(rules_name)
    name, rest = split_verb(text)
    if name is None:
        raise _no_odds()
    verb = find_verb(rules, name)
    scene, words = Scene(board, seat, 0, Cup(rehearsal)), Words(rest, verb.usage)
    if words.entered():
        raise Refusal("no_odds", 'Those dice have fallen already. Leave out "rolled".')
    words.join_names(combatant.name for combatant in scene.seen())
    if verb.name in _NOTATION:
        return notation_odds(read_notation(words), budget)
    if odds := _GAMES.get((rules.name, verb.name)):
        return odds(scene, words)
    raise _no_odds()


def past_odds(rules_name: str, rolled: Rolled, budget: Budget) -> RollOdds:
    """What a logged roll's total could have been."""
    figures = {term.label: term.value for term in rolled.result}
    pool = re.fullmatch(r"([0-9]{1,4})D(?: vs ([0-9]{1,4})(D)?)?", rolled.reading)
    if rules_name == "degenesis" and pool:
        if "Successes" not in figures:
            return replace(notation_odds(parse(f"{pool[1]}d6"), budget), measure="damage")
        difficulty = int(pool[2]) if pool[2] and not pool[3] else None
        bonus = figures.get("Bonus successes", 0), figures.get("Bonus Triggers", 0)
        return degenesis.pool_odds(rolled.reading, tallies(int(pool[1]), False, *bonus), difficulty)
    if rules_name == "strefa-zero" and "Base" in figures:
        return strefa_zero.base_odds(figures["Base"])
    try:
        expression = parse(rolled.reading)
    except Refusal:
        raise _no_odds() from None
    return notation_odds(expression, budget)


def notation_odds(expression: Expression, budget: Budget) -> RollOdds:
    totals, term = distribution_of(expression, budget), expression.term
    chances = totals.as_dict()
    passes_or_fails = (isinstance(term, Operation) and term.sign in (">=", "<=")) or (
        isinstance(term, Pool) and term.success and chances.keys() <= {0, 1}
    )
    return RollOdds(
        reading=expression.reading,
        success=chances.get(1, 0.0) if passes_or_fails else None,
        measure="total",
        mean=totals.mean,
        distribution=chances,
    )


def _no_odds() -> Refusal:
    message = (
        "There are odds for dice notation, Degenesis tests and attacks, and Strefa Zero tests."
    )
    return Refusal("no_odds", message)
