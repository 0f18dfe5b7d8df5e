"""Putting an attack right, with real dice and with prompts in between."""

import pytest

from rollbook_protocol.events import Rolled
from tests.rules.degenesis.play import duel, harm, roll
from tests.rules.reading import rolls

FANGS = {"name": "Fangs", "damage": "2+1D"}


def faces(rolled):
    return [face for _, face in rolled.faces]


def test_an_amendment_takes_a_name_with_a_space():
    t = duel(ana="3S2T")
    t.play("/add gendo x2")
    t.play("/attack Ana Gendo 1 rolled 2S")
    t.play(f"/amend {t.state.seq} target Gendo 2")
    assert (t.left("Gendo 1", "flesh"), t.left("Gendo 2", "flesh")) == (10, 7)


@pytest.mark.parametrize("change", ["-1", "−1D", "mod -1", "MOD -2 +1"])
def test_an_amendment_takes_a_modifier_as_the_line_does(change):
    t = duel()
    t.play("/attack Ana Bo rolled 4,4,1,1,1,6")
    assert faces(roll(t.play(f"/amend {t.state.seq} {change}"))) == [4, 4, 1, 1, 1]


def test_the_extra_dice_of_an_amendment_may_be_real_ones():
    t = duel(FANGS)
    t.play("/attack Ana Bo rolled 4,1,1,1,1,1")
    seq = t.state.seq
    assert t.refusal(f"/amend {seq} mod +2 rolled 6").code == "bad_dice"
    attack, damage = rolls(t.play(f"/amend {seq} mod +2 rolled 6,2 3"))
    assert (attack.entered, attack.dice, faces(damage)) == (((6, 6), (6, 2)), (), [3])
    assert t.left("Bo", "flesh") == 12 - (2 + 3 + 1)


def test_counts_that_no_longer_fit_are_given_anew():
    t = duel()
    t.play("/attack Ana Bo rolled 6S2T")
    seq = t.state.seq
    assert '"rolled"' in t.refusal(f"/amend {seq} mod -1").message
    assert harm(t.play(f"/amend {seq} mod -1 rolled 5S1T")) == {"Weapon": 5, "Triggers": 1}
    assert roll(t.play(f"/amend {seq} mod +1")).counts == "5S1T"


def test_real_dice_that_wait_behind_a_prompt_outlast_an_amendment():
    t = duel(FANGS)
    t.play("/defend Bo ask")
    t.play("/attack Ana Bo rolled 3S 1S 6")
    t.play(f"/amend {t.state.seq} mod -1")
    parry, damage = rolls(t.play("/answer parry"))
    assert (parry.counts, damage.entered) == ("1S", ((6, 6),))


def test_a_real_damage_die_follows_the_attack_to_a_target_that_is_not_asked():
    t = duel(FANGS)
    t.script("/add gendo \n /defend Bo ask \n /attack Ana Bo rolled 3S 6")
    t.play(f"/amend {t.state.seq} target Gendo")
    assert t.left("Gendo", "flesh") == 4


def test_an_answer_does_not_become_a_habit_when_its_attack_is_amended_to_a_miss():
    t = duel(ana="3S2T")
    t.script("/defend Bo ask \n /attack Ana Bo rolled 1,1,1,1,4,4")
    seq = t.state.seq
    t.play("/defend Bo parry rolled 3S")
    assert "is undone too" in t.refusal(f"/amend {seq} mod -1").message
    t.play(f"/amend {seq} confirm mod -1")
    t.play("/attack Ana Bo rolled 3S")
    assert len(t.board.prompts) == 1


def test_a_preview_lists_later_actions_in_their_order():
    t = duel()
    t.play("/mod Ana aim 1")
    seq = t.state.seq
    t.script("/attack Ana Bo rolled 7S \n /test Ana melee rolled 1,1,1,1,1,1,4")
    lines = t.refusal(f"/undo {seq}").message.splitlines()
    assert [line.split()[0] for line in lines[1:3]] == [f"#{seq + 1}", f"#{seq + 2}"]


def test_the_victim_of_a_hidden_foe_does_not_read_its_weapon():
    t = duel()
    seat = t.join("Ola")
    t.script("/give Ana Ola \n /fight end \n /remove Bo \n /add gendo hidden \n /fight")
    t.script("/initiative Ana rolled 1S \n /initiative Gendo rolled 2S")
    t.play("/attack Gendo Ana rolled 3S")
    t.play("/answer passive", seat)
    damage = next(e for e in t.copy(seat)[-1].events if isinstance(e, Rolled))
    assert (damage.who, damage.using) == ("?", "")
    assert b"Bite" not in t.export(seat)
