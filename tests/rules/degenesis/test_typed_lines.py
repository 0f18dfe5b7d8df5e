"""Lines as a GM or a player types them without the manual, and what the table says back."""

import pytest

from tests.rules.degenesis.play import RIFLE, SWORD, add, answers, duel, having, roll, tags, tracks
from tests.rules.reading import notes
from tests.support.table import Sitting


def test_a_whole_word_of_a_name_is_enough():
    t = duel({**RIFLE, "name": "Assault Rifle"})
    t.play('/set Ana "assault rifle" 9')
    assert roll(t.play("/attack Ana Bo with rifle rolled 1S")).using == "Assault Rifle"
    assert t.left("Ana", "ammo (assault rifle)") == 8


@pytest.mark.parametrize("bonus", ["Burn +2S +2T", "+2S2T Burn", "Burn +2s+2t action"])
def test_a_named_modifier_of_successes_and_triggers(bonus):
    t = duel()
    t.play(f"/mod Ana {bonus}")
    assert [term.value for term in roll(t.play("/test Ana melee rolled 5S1T")).result][:2] == [7, 3]


def test_a_modifiers_number_may_come_first():
    t = duel()
    t.play("/mod Ana -2D dark 3 rounds")
    assert [(tag.name, tag.value, tag.rounds) for tag in t.combatant("Ana").tags] == [
        ("dark", -2, 3)
    ]


@pytest.mark.parametrize("change", ["+2", "-2"])
def test_set_does_not_take_a_change_for_the_points_left(change):
    assert "not a change" in duel().refusal(f"/set Bo flesh {change}").message


def test_a_pool_with_no_dice_needs_no_value():
    for typed in ("3S1T", "3S1T 0S"):
        t = duel()
        t.script(f"/add gendo \n /mental Ana Gendo rolled {typed}")
        assert t.left("Gendo", "ego") == 4


def test_a_defence_that_the_sheet_has_no_dice_for_is_not_promised():
    t = duel()
    assert "no dice" in notes(t.script("/add gendo \n /defend Gendo dodge"))[0]


def test_a_refusal_says_what_the_round_waits_for():
    t = duel(having(SWORD, "Cutting"))
    seat = t.join("Ola")
    t.play("/give Bo Ola")
    assert "Waiting for Ana to act or /pass." in t.refusal("/initiative").message
    t.script("/defend Bo passive \n /attack Ana Bo rolled 2S2T")
    for line in ("/initiative", "/pass Ana", "/pass Bo"):
        assert t.refusal(line).message.endswith("Ana to /answer cutting | no-cutting.")
    assert t.refusal("/pass Bo", seat).message.endswith("Ana to /answer.")


@pytest.mark.parametrize("tag", ["surprised", "terrified", "bandaged", "jammed: Rifle"])
def test_a_player_cannot_shake_off_what_the_rules_impose(tag):
    t = duel(RIFLE)
    seat = t.join("Ola")
    t.script(f'/give Ana Ola \n /tag Ana "{tag}"')
    for line in (f'/untag Ana "{tag}"', f'/toggle Ana "{tag}"', f'/mod Ana "{tag}" 0 action'):
        assert t.refusal(line, seat).code == "gm_only"
    t.play(f'/untag Ana "{tag}"')
    assert tags(t, "Ana") == []


@pytest.mark.parametrize("order", [1, -1])
def test_in_a_tie_the_order_of_a_wound_and_first_aid_decides_nothing(order):
    t = Sitting("degenesis")
    for name in ("Ana", "Bo", "Cy"):
        add(t, name)
    t.script("/set Cy flesh 2 \n /fight \n /initiative rolled 2S 2S 2S \n /pass Cy")
    for line in ["/attack Ana Cy rolled 2S", "/aid Bo Cy rolled 3S3T"][::order]:
        t.play(line)
    assert tracks(t, "Cy")[:2] == (1, 6)


def test_two_who_knock_each_other_out_still_get_their_chance_to_wake():
    club = having({**SWORD, "damage": "9"}, "Dazed")
    t = duel(club, bo="3S", weapons=[club])
    t.script("/attack Ana Bo rolled 2S \n /attack Bo Ana rolled 2S")
    assert answers(t) == [["wake", "stay"]] * 2
    t.script("/answer Ana wake rolled 2S \n /answer Bo stay \n /initiative Ana rolled 1S")
    assert t.board.fight.acting == (t.combatant("Ana").id,)


def test_an_answer_may_replace_defence_dice_that_were_meant_for_a_parry():
    t = duel()
    t.script("/defend Bo ask \n /attack Ana Bo rolled 3S 6S")
    assert t.refusal("/defend Bo dodge").code == "bad_dice"
    assert roll(t.play("/defend Bo dodge rolled 4S")).counts == "4S"
