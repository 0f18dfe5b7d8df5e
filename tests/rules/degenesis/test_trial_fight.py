"""The trial fight comes out as it did when it was rolled by hand."""

from tests.rules.degenesis.play import harm, roll, tracks, working
from tests.rules.reading import acting, notes
from tests.support.diary import ROUND_1, ROUND_2, ROUND_3, SLIP
from tests.support.table import Sitting


def test_with_the_armour_forgotten_once_the_gendo_dies():
    t = Sitting("degenesis", preset="dry-run")
    t.script(ROUND_1)
    assert (tracks(t, "Spit"), tracks(t, "Gendo")) == ((11, 8, 5), (5, 5, 6))
    t.script(ROUND_2)
    assert (tracks(t, "Spit"), tracks(t, "Gendo")) == ((8, 8, 2), (0, 3, 6))
    last = t.script(ROUND_3)
    assert tracks(t, "Spit") == (3, 8, 1)
    assert t.combatant("Gendo").status == "dead"
    assert notes(last)[-2:] == [
        "Round 4",
        "Nobody is left to fight",
    ]
    assert acting(t) == ["Spit"]


def test_without_the_slip_the_gendo_lives():
    t = Sitting("degenesis", preset="dry-run")
    last = t.script(ROUND_1 + ROUND_2.replace(SLIP, "") + ROUND_3)
    assert (t.combatant("Gendo").status, t.left("Gendo", "trauma")) == ("active", 1)
    assert notes(last)[-1] == "Round 4"


def test_by_the_rulebook_the_gendo_has_too_few_dice_for_its_last_bite():
    t = Sitting("degenesis")
    t.script(ROUND_1 + ROUND_2.replace(SLIP, ""))
    assert t.left("Gendo", "trauma") == 1
    t.script("/initiative Spit ego 1 rolled 2S \n /initiative Gendo rolled 3S")
    refusal = t.refusal("/attack Gendo Spit rolled 4S2T 3")
    assert refusal.code == "bad_dice" and "only 3 dice" in refusal.message


def test_the_working_is_shown():
    t = Sitting("degenesis")
    t.script("\n".join(ROUND_1.splitlines()[:6]))
    events = t.play("/attack Spit Gendo cutting rolled 5S3T 2")
    assert working(roll(events).terms) == {"Body": 4, "Melee": 2, "Handling": -1, "Ego": 3}
    assert (roll(events).reading, roll(events).outcome) == ("8D vs 2", "hit")
    assert harm(events) == {"Weapon": 4, "Force": 2, "Cutting": 2, "Triggers": 1, "Armour": -2}


def test_the_gendo_cannot_spend_ego():
    t = Sitting("degenesis")
    t.script("/add gendo \n /fight")
    assert t.refusal("/initiative Gendo ego 1").code == "bad_ego"
