import pytest

from tests.rules.degenesis.play import add, duel, roll, tracks
from tests.rules.reading import acting
from tests.support.table import Sitting


@pytest.fixture
def t():
    t = Sitting("degenesis")
    add(t, "Ana", "side party")
    add(t, "Bo", "side party", left={"flesh": 8, "trauma": 3, "ego": 2})
    return t


def test_first_aid_heals_1_plus_triggers_once_a_fight(t):
    assert roll(t.play("/aid Ana Bo rolled 2S1T")).reading == "4D vs 2"
    assert tracks(t, "Bo") == (10, 3, 2)
    assert t.refusal("/aid Ana Bo").code == "already_aided"
    t.script("/fight \n /fight end \n /aid Ana Bo rolled 4S4T")
    assert tracks(t, "Bo") == (12, 3, 2)


def test_failed_first_aid_cannot_be_tried_again(t):
    t.play("/aid Ana Bo rolled 1S1T")
    assert (t.left("Bo", "flesh"), t.refusal("/aid Ana Bo").code) == (8, "already_aided")


def test_in_a_fight_first_aid_takes_an_action_and_the_rest_must_wait():
    t = duel()
    t.script("/set Ana flesh 1 \n /set Ana trauma 5")
    assert t.refusal("/surgery Ana Ana").code == t.refusal("/rest").code == "in_a_fight"
    t.play("/aid Ana Ana rolled 2S")
    assert (t.left("Ana", "flesh"), acting(t)) == (2, ["Bo"])


def test_surgery_is_rolled_against_the_trauma_taken(t):
    assert roll(t.play("/surgery Ana Bo rolled 2S2T")).outcome == "failure"
    t.play("/surgery Ana Bo rolled 3S1T")
    assert tracks(t, "Bo") == (8, 5, 2)
    assert "lost no Trauma" in t.refusal("/surgery Bo Ana").message


def test_rest_heals_flesh_by_the_day_and_then_trauma_by_ten(t):
    t.play("/rest")
    assert tracks(t, "Bo") == (9, 3, 3)
    t.play("/rest Bo days 12")
    assert tracks(t, "Bo") == (12, 3, 8)
    t.play("/rest days 1")
    assert tracks(t, "Bo") == (12, 4, 8)


def test_the_dead_are_past_healing(t):
    t.script("/set Bo trauma 0 \n /rest days 100")
    assert t.combatant("Bo").status == "dead"
    assert t.refusal("/aid Ana Bo").code == "bad_target"


def test_a_player_learns_nothing_of_a_foe_by_treating_it(t):
    ola = t.join("Ola")
    t.script("/give Ana Ola \n /add gendo")
    assert t.refusal("/surgery Ana Gendo", ola).code == "not_yours"
