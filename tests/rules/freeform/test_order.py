import pytest

from tests.rules.reading import acting, notes, order, rolls, tap
from tests.support.table import Sitting


def fight(**house):
    t = Sitting("freeform", house=house)
    t.script("""
        /add Ada hp 9 init 20 side party
        /add Bo hp 9 init 15
        /add Cy hp 9 init 10
        /fight
        /initiative
    """)
    return t


def turns(t, count):
    """Who ends each of the next turns."""
    return [notes(t.play("/pass"))[0].split()[0] for _ in range(count)]


def test_initiative_is_any_expression_and_the_last_roll_sets_the_order():
    t = Sitting("freeform")
    t.script("/add Ada init 2d6kh1 + 3\n/add Bo init d%\n/add Cy hp 1\n/fight")
    assert acting(t) == ["Ada", "Bo", "Cy"]
    assert rolls(t.play("/initiative Ada rolled 2 5"))[0].total == 8
    t.play("/initiative Bo rolled 40")
    assert t.refusal("/pass").message == "Initiative comes first. Waiting for Cy."
    t.play("/init Cy 3d4+1 rolled 4,4,4")
    assert (order(t), acting(t)) == (["Bo", "Cy", "Ada"], ["Bo"])


def test_the_last_turn_opens_the_next_round():
    t = fight()
    assert turns(t, 2) == ["Ada", "Bo"]
    assert notes(t.play("/next")) == ["Cy ends the turn", "Round 2"]
    assert acting(t) == ["Ada"]


def test_a_house_rule_rolls_initiative_each_round():
    t = fight(initiative="each-round")
    turns(t, 3)
    assert (t.board.fight.round, t.board.fight.phase) == (2, "initiative")
    t.script("/initiative Cy 30\n/initiative")
    assert order(t) == ["Cy", "Ada", "Bo"]


@pytest.mark.parametrize(
    ("ties", "expected"),
    [("party", ["Ada", "Orc 1", "Orc 2"]), ("foes", ["Orc 1", "Orc 2", "Ada"])],
)
def test_a_tie_goes_by_side_then_by_arrival_whoever_rolls_first(ties, expected):
    t = Sitting("freeform", house={"ties": ties})
    t.script("/add Orc init 5 x2\n/add Ada init 5 side party\n/fight")
    t.script("/initiative Orc 2\n/initiative Ada\n/initiative Orc 1")
    assert order(t) == expected


@pytest.mark.parametrize(
    ("score", "expected"),
    [(12, ["Bo", "Dag", "Cy", "Ada"]), (18, ["Bo", "Cy", "Ada", "Dag", "Bo"])],
)
def test_a_late_arrival_acts_when_its_number_next_comes_up(score, expected):
    t = fight()
    t.script(f"/pass\n/add Dag init {score}")
    assert acting(t) == ["Bo", "Dag"]
    t.play("/initiative")
    assert turns(t, len(expected)) == expected


def test_a_late_arrival_that_has_not_rolled_holds_nobody_up():
    t = fight()
    t.play("/add Dag hp 1")
    assert turns(t, 4) == ["Ada", "Bo", "Cy", "Ada"]


@pytest.mark.parametrize("line", ["/remove {}", "/damage {} 9"])
@pytest.mark.parametrize(
    ("passes", "gone", "then", "round"),
    [(0, "Ada", "Bo", 1), (1, "Bo", "Cy", 1), (2, "Cy", "Ada", 2), (1, "Ada", "Bo", 1)],
)
def test_the_order_survives_the_loss_of_anyone(line, passes, gone, then, round):
    t = fight()
    turns(t, passes)
    t.play(line.format(gone))
    assert (acting(t), t.board.fight.round) == ([then], round)


def test_healing_after_its_moment_gives_no_turn_until_the_next_round():
    t = fight()
    t.script("/damage Bo 9\n/pass\n/heal Bo 1")
    assert turns(t, 3) == ["Cy", "Ada", "Bo"]


def test_a_house_rule_keeps_the_turn_of_the_unconscious():
    t = fight(unconscious="act")
    t.script("/damage Ada 9\n/damage Bo 9")
    assert turns(t, 3) == ["Ada", "Cy", "Ada"]


def test_a_fight_with_nobody_standing_waits():
    t = fight()
    t.play("/damage Ada 9 also Bo also Cy")
    assert "/fight end" in t.refusal("/pass").message
    t.play("/heal Bo 1")
    assert (acting(t), t.board.fight.round) == (["Bo"], 1)


def test_delaying_keeps_the_later_place():
    t = fight()
    t.play("/delay")
    assert turns(t, 3) == ["Bo", "Ada", "Cy"]
    t.play("/delay Bo after Cy")
    assert turns(t, 2) == ["Ada", "Cy"]
    assert t.refusal("/delay").code == t.refusal("/delay after Ada").code == "cannot_delay"
    assert [turn.score for turn in t.board.fight.order] == [15, 10, 10]


def test_delaying_does_not_betray_a_hidden_foe():
    t = fight()
    t.script("/give Ada gm\n/hide Bo")
    assert notes(t.play("/delay")) == ["Ada waits until after Cy"]


def test_a_condition_lasts_for_its_bearers_own_turns():
    t = fight()
    t.script("/pass\n/tag Ada stunned rounds 1\n/tag Cy burning rounds 2\n/tag Cy cursed")
    turns(t, 2)
    assert "Ada: stunned ends" in notes(t.play("/pass"))
    turns(t, 1)
    assert "Cy: burning ends" in notes(t.play("/pass"))
    assert [tag.name for tag in t.combatant("Cy").tags] == ["cursed"]


def test_a_player_moves_only_their_own_and_only_in_turn():
    t = Sitting("freeform")
    ana = t.join("Ana")
    t.script("/add Ada init 5 for Ana\n/add Orc init 9")
    assert t.refusal("/initiative", ana).code == "no_fight"
    t.play("/fight")
    assert t.refusal("/initiative Orc", ana).code == "not_yours"
    t.play("/initiative")
    assert "/initiative all" in t.refusal("/initiative").message
    t.play("/initiative all")
    assert t.refusal("/initiative Ada 99", ana).code == "already_rolled"
    assert t.refusal("/pass", ana).message == "It is the turn of Orc."


def test_a_second_tap_does_not_end_a_second_turn():
    t = Sitting("freeform")
    t.script("/add Ada init 5\n/fight\n/initiative")
    stale = next(action for action in t.actions() if action.label == "End turn")
    tap(t, "End turn")
    assert t.refusal(stale.line, turn=stale.turn).code == "stale_turn"
