"""Random play in every rule set. ROLLBOOK_TEST_EVENINGS=500 plays for longer."""

import io
import json
import os
from functools import lru_cache

import pytest

from rollbook_protocol.characters import character_file
from rollbook_protocol.state import GM
from rollbook_server.audit import audit
from rollbook_server.rules import rule_set, rule_set_names
from rollbook_server.table import describe
from tests.rules.evening import Evening
from tests.rules.props import SHEETS
from tests.support.table import Sitting

SEEDS = range(int(os.environ.get("ROLLBOOK_TEST_EVENINGS", "8")))

every_game = pytest.mark.parametrize("rules", rule_set_names())


@lru_cache(maxsize=32)
def played(rules, seed):
    return Evening(rules, seed).play(200)


def first_evenings(rules):
    return [played(rules, seed) for seed in range(4)]


@every_game
@pytest.mark.parametrize("seed", SEEDS)
def test_every_invariant_holds_and_the_audit_agrees(rules, seed):
    evening = played(rules, seed)
    for seat in (GM, evening.players[0]):
        report = audit(io.BytesIO(evening.table.export(seat)))
        assert report.ok, report.problems


@every_game
def test_random_play_gets_somewhere(rules):
    evenings = first_evenings(rules)
    assert sum(evening.rounds for evening in evenings) > 2 * len(evenings)
    assert sum(evening.corrections for evening in evenings) > 10 * len(evenings)


@pytest.mark.parametrize("rules", ["degenesis", "freeform", "strefa-zero"])
def test_all_that_play_showed_has_its_polish(rules):
    shown = set().union(*(evening.phrases for evening in first_evenings(rules)))
    # A gun's button bears the name that its sheet gave it.
    own = {phrase for phrase in shown if f'"{phrase}"' in "".join(SHEETS.get(rules, ()))}
    assert shown - own - describe(rule_set(rules)).words["pl"].keys() == set()


@every_game
def test_a_character_moves_to_another_table_as_it_is(rules):
    for evening in first_evenings(rules):
        for combatant in evening.table.board.combatants.values():
            other = Sitting(rules)
            other.play("/add a.json", file="a.json", content=character_file(rules, combatant))
            (arrived,) = other.board.combatants.values()
            assert (arrived.name, arrived.tracks) == (combatant.name, combatant.tracks)
            assert json.loads(arrived.sheet) == json.loads(combatant.sheet) | {"name": arrived.name}
