import pytest

from tests.rules.degenesis.play import SWORD, actions_left, add, answers, duel, roll, tracks
from tests.rules.reading import acting, notes, order, rolls
from tests.support.table import Sitting


def gathered(*names):
    t = Sitting("degenesis")
    for name in names:
        add(t, name)
    t.play("/fight")
    return t


def in_order(*names):
    t = gathered(*names)
    for score, name in enumerate(reversed(names)):
        t.play(f"/initiative {name} rolled {score}S")
    return t


def test_pool_6_with_3_ego_is_9d_then_6d():
    t = gathered("Ana", "Bo")
    assert roll(t.play("/initiative Ana ego 3 rolled 4S2T")).reading == "9D"
    t.play("/initiative Bo rolled 1S")
    assert [roll(t.play("/attack Bo rolled 0S")).reading for _ in "12"] == ["9D vs 2", "6D vs 2"]
    assert t.left("Ana", "ego") == 5


def test_unused_ego_dice_do_not_reach_the_next_round():
    t = gathered("Ana", "Bo")
    t.script("""
        /initiative Ana ego 3 rolled 1S
        /initiative Bo rolled 2S
        /set Ana ego 0
        /pass Bo
        /set Ana ego 5
        /initiative Ana Bo rolled 2S 1S
    """)
    assert roll(t.play("/attack Ana Bo")).reading == "6D vs 2"


@pytest.mark.parametrize(
    ("setup", "ego", "says"),
    [("", 4, "at most 3"), ("/set Ana ego 3", 3, "faints"), ("/surprise Ana", 1, "surprised")],
)
def test_ego_that_may_not_be_spent_is_refused(setup, ego, says):
    t = gathered("Ana")
    t.script(setup)
    assert says in t.refusal(f"/initiative Ana ego {ego}").message


def test_surprise_lasts_one_round():
    t = gathered("Ana")
    t.script("/surprise foes \n /initiative rolled 1S \n /pass \n /initiative ego 3")
    assert t.left("Ana", "ego") == 5


@pytest.mark.parametrize(("dice", "actions"), [("1S1T", 1), ("2S2T", 2), ("3S3T", 2), ("6S4T", 3)])
def test_two_triggers_give_an_action(dice, actions):
    assert actions_left(duel(ana=dice), "Ana") == actions


def test_initiative_alone_rolls_for_all_of_yours_and_the_last_roll_sets_the_order():
    t = Sitting("degenesis")
    ola = t.join("Ola")
    t.script("/add spit for Ola \n /add gendo x2 \n /fight")
    assert [r.who for r in rolls(t.play("/initiative rolled 1S 3S"))] == ["Gendo 1", "Gendo 2"]
    assert t.refusal("/initiative Gendo 1").code == "already_rolled"
    assert "Waiting for Spit" in t.refusal("/attack Gendo 2 Spit").message
    t.play("/initiative", ola, faces=[4, 4, 1, 1, 1])
    assert (order(t), acting(t)) == (["Gendo 2", "Spit", "Gendo 1"], ["Gendo 2"])
    assert t.refusal("/attack Gendo 2", ola).code == "not_your_turn"
    assert t.refusal("/pass Gendo 2", ola).code == "not_yours"


def test_the_gm_can_roll_for_everyone():
    t = Sitting("degenesis")
    t.join("Ola")
    t.script("/add spit for Ola \n /add gendo \n /fight \n /initiative everyone")
    assert t.board.fight.phase == "actions"


def test_six_combatants_and_a_three_way_tie():
    t = gathered("Ana", "Bo", "Cy", "Di", "Ed", "Fay")
    t.script("""
        /set Bo flesh 0
        /set Bo trauma 5
        /set Cy flesh 0
        /set Ed flesh 0
        /initiative rolled 5S 3S 3S2T 3S1T 2S 0S
        /attack Ana Fay rolled 2S
    """)
    assert (t.left("Fay", "flesh"), acting(t)) == (7, ["Bo", "Cy", "Di"])
    t.script("/attack Cy Bo rolled 2S \n /attack Di Ed rolled 2S1T")
    assert t.combatant("Bo").status == "active", "nothing lands before all three have acted"
    assert roll(t.play("/attack Bo Cy rolled 2S")).reading == "5D vs 2"
    assert roll(t.play("/attack Cy Di rolled 2S")).reading == "6D vs 2"
    left = {name: tracks(t, name)[:2] for name in ("Bo", "Cy", "Di", "Ed")}
    assert left == {"Bo": (0, 0), "Cy": (0, 1), "Di": (7, 6), "Ed": (0, 0)}
    assert acting(t) == ["Fay"]
    assert "Round 2" in notes(t.play("/pass"))
    assert order(t) == ["Ana", "Cy", "Di", "Fay"]


def test_two_who_tie_can_kill_each_other():
    t = duel({**SWORD, "damage": "20"}, bo="3S", weapons=[{**SWORD, "damage": "20"}])
    last = t.script("/attack Ana Bo rolled 2S \n /attack Bo Ana rolled 2S")
    assert {c.status for c in t.board.combatants.values()} == {"dead"}
    assert notes(last)[-1] == "Nobody is left to fight"


@pytest.mark.parametrize("line", ["/fight end", "/remove Cy", "/set Cy ego 0"])
def test_what_a_tie_holds_back_is_never_lost(line):
    t = gathered("Ana", "Bo", "Cy")
    t.script(f"/initiative rolled 3S 1S 3S \n /attack Ana Bo rolled 2S \n {line}")
    assert t.left("Bo", "flesh") == 7


def test_a_late_arrival_waits_for_the_turn_in_hand():
    t = duel(ana="3S2T")
    t.play("/pass")
    add(t, "Cy")
    t.play("/initiative Cy rolled 6S")
    assert (order(t), acting(t)) == (["Cy", "Ana", "Bo"], ["Ana"])
    t.play("/pass")
    assert acting(t) == ["Cy"]


def test_a_late_arrival_that_does_not_roll_joins_the_next_round():
    t = duel()
    add(t, "Cy")
    t.script("/pass Ana \n /pass Bo")
    assert (t.board.fight.round, acting(t)) == (2, ["Ana", "Bo", "Cy"])


def test_delaying_once_a_round():
    t = in_order("Ana", "Bo", "Cy")
    t.play("/delay Ana after Bo")
    assert (order(t), acting(t)) == (["Bo", "Ana", "Cy"], ["Bo"])
    t.play("/delay")
    assert (order(t), acting(t)) == (["Ana", "Cy", "Bo"], ["Ana"])
    assert t.refusal("/delay").code == "cannot_delay"
    t.script("/pass \n /pass \n /pass")
    assert t.board.fight.round == 2


def test_whoever_delays_leaves_the_tie():
    t = duel(bo="3S")
    t.script("/delay Ana \n /attack Bo Ana rolled 2S")
    assert (t.left("Ana", "flesh"), acting(t)) == (7, ["Ana"])


def test_removing_whoever_acts_moves_the_fight_on():
    t = in_order("Ana", "Bo", "Cy")
    t.play("/remove Ana")
    assert acting(t) == ["Bo"]
    t.script("/pass \n /remove Cy")
    assert (t.board.fight.round, acting(t)) == (2, ["Bo"])


def test_removing_the_last_to_roll_sets_the_order():
    t = gathered("Ana", "Bo")
    t.script("/initiative Ana \n /remove Bo")
    assert (t.board.fight.phase, acting(t)) == ("actions", ["Ana"])


@pytest.mark.parametrize(("gone", "due"), [("Bo", "Cy"), ("Ana", "Bo")])
def test_removing_either_side_of_a_prompt_withdraws_it(gone, due):
    t = in_order("Ana", "Bo", "Cy")
    t.script(f"/defend Bo ask \n /attack Ana Bo rolled 3S \n /remove {gone}")
    assert (answers(t), acting(t)) == ([], [due])


def test_the_fainted_get_one_roll_at_the_end_of_the_next_round():
    t = duel()
    t.script("/set Bo ego 0 \n /pass Ana")
    assert (t.combatant("Bo").status, answers(t)) == ("unconscious", [])
    t.script("/initiative Ana rolled 1S \n /pass")
    assert (t.board.fight.round, answers(t)) == (2, [["wake", "stay"]])
    assert roll(t.play("/answer wake rolled 2S")).reading == "5D vs 2"
    assert (t.left("Bo", "ego"), t.board.fight.round, acting(t)) == (1, 3, ["Ana", "Bo"])
    t.script("/set Bo ego 0" + "\n /initiative Ana rolled 1S \n /pass" * 3)
    assert (t.board.fight.round, answers(t)) == (6, [])


def test_a_failed_roll_leaves_the_fainted_down():
    t = duel()
    t.script("/set Bo ego 0 \n /pass \n /initiative rolled 1S \n /pass \n /answer wake rolled 1S")
    assert (t.combatant("Bo").status, t.board.fight.round) == ("unconscious", 3)
    assert t.refusal("/test Bo melee").code == "cannot_act"


def test_an_attack_needs_a_fight():
    t = Sitting("degenesis")
    t.script("/add spit \n /add gendo")
    assert t.refusal("/attack Spit Gendo").code == "no_fight"
