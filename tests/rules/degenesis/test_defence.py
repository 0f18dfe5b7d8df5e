import pytest

from tests.rules.degenesis.play import (
    RIFLE,
    SWORD,
    actions_left,
    add,
    answers,
    duel,
    having,
    roll,
    tags,
    working,
)
from tests.rules.reading import acting, notes, rolls
from tests.support.table import Sitting


@pytest.mark.parametrize(
    ("setup", "defence"),
    [
        ("", 2),
        ("/tag Bo prone", 1),
        ("/set Bo ego 0", 1),
        ("/cover Bo", 3),
        ("/cover Bo full", 6),
        ("/cover Bo full \n /cover Bo none", 2),
        ("/tag Bo moving \n /cover Bo partial", 4),
    ],
)
def test_passive_defence(setup, defence):
    t = duel()
    t.script(setup)
    assert roll(t.play(f"/attack Ana Bo rolled {defence}S")).reading == f"6D vs {defence}"
    assert t.left("Bo", "flesh") == 7


def test_moving_costs_2d_on_one_action_and_adds_1_to_defence_for_the_round():
    t = duel(ana="3S2T")
    assert "moves up to 3 m" in notes(t.play("/move"))[0]
    assert t.refusal("/move").code == "already_moved"
    assert [roll(t.play("/attack Bo rolled 0S")).reading for _ in "12"] == ["4D vs 2", "6D vs 2"]
    assert roll(t.play("/attack Bo Ana rolled 2S")).outcome == "miss"
    assert tags(t, "Ana") == []


@pytest.mark.parametrize(("way", "pool"), [("dodge", "5D"), ("parry", "6D")])
def test_active_defence_costs_an_action_and_wins_ties(way, pool):
    t = duel(bo="2S2T")
    t.play(f"/defend Bo {way}")
    defence = rolls(t.play("/attack Ana Bo rolled 3S1T 3S"))[1]
    assert (defence.reading, defence.outcome) == (f"{pool} vs 3", "success")
    assert (t.left("Bo", "flesh"), actions_left(t, "Bo")) == (12, 1)


def test_a_failed_defence_takes_the_whole_hit():
    t = duel()
    t.script("/defend Bo dodge \n /attack Ana Bo rolled 3S1T 2S")
    assert (t.left("Bo", "flesh"), t.board.fight.round) == (6, 2)


def test_a_miss_needs_no_defence():
    t = duel()
    t.script("/defend Bo ask \n /attack Ana Bo rolled 1S")
    assert (answers(t), actions_left(t, "Bo")) == ([], 1)


def test_with_no_action_left_there_is_no_defence():
    t = duel()
    t.script("/defend Ana ask \n /pass Ana \n /attack Bo Ana rolled 2S")
    assert t.left("Ana", "flesh") == 7


def test_only_a_dodge_helps_against_a_shot():
    t = duel(RIFLE, ana="3S2T")
    t.script("/defend Bo parry \n /attack Ana Bo rolled 2S")
    assert (t.left("Bo", "flesh"), actions_left(t, "Bo")) == (6, 1)
    t.script("/defend Bo ask \n /attack Ana Bo rolled 2S")
    assert answers(t) == [["dodge", "passive"]]
    assert "dodge or passive" in t.refusal("/defend Bo parry").message
    t.play("/defend dodge rolled 4S3T")
    assert (t.left("Bo", "flesh"), answers(t)) == (6, [])


def test_a_player_is_asked_and_a_first_defence_gets_the_ego_dice():
    t = Sitting("degenesis")
    ola = t.join("Ola")
    t.script("""
        /add spit for Ola
        /add gendo
        /fight
        /initiative Spit ego 2 rolled 1S
        /initiative Gendo rolled 4S2T
        /attack Gendo Spit rolled 3S 5
    """)
    assert answers(t) == [["dodge", "parry", "passive"]]
    assert t.refusal("/attack Gendo Spit").code == "prompt_open"
    parry = roll(t.play("/answer parry", ola, faces=[2] * 8))
    assert working(parry.terms) == {"Body": 4, "Melee": 2, "Ego": 2}
    assert t.left("Spit", "flesh") == 16 - (2 + 5 - 2), "the typed damage die was kept"


@pytest.mark.parametrize(("answer", "flesh"), [("dodge", 12), ("passive", 12 - 6)])
def test_typed_dice_wait_over_a_prompt_for_the_roll_that_they_fit(answer, flesh):
    t = duel({**SWORD, "damage": "2+1D"})
    t.play("/defend Bo ask")
    assert t.refusal("/attack Ana Bo rolled 3S 3S 9").code == "bad_dice"
    t.play("/attack Ana Bo rolled 3S 3S 4")
    t.play(f"/answer {answer}", faces=[])
    assert t.left("Bo", "flesh") == flesh


def test_more_successes_and_3_triggers_allow_a_counterattack():
    t = duel(weapons=[having(SWORD, "Cutting")])
    t.script("/defend Bo parry \n /defend Ana dodge \n /attack Ana Bo rolled 3S 4S3T")
    assert answers(t) == [["counter", "no-counter"]]
    t.script("/answer counter rolled 2S2T \n /answer cutting rolled 6")
    assert (t.left("Ana", "flesh"), t.board.fight.round) == (1, 2)


@pytest.mark.parametrize("dice", ["3S 3S3T", "3S 5S2T"])
def test_less_than_that_allows_none(dice):
    t = duel()
    t.script(f"/defend Bo parry \n /attack Ana Bo rolled {dice}")
    assert answers(t) == []


def test_two_players_who_answer_at_the_same_moment_both_count_and_a_second_tap_does_not():
    t = Sitting("degenesis")
    seats = [t.join("Ola"), t.join("Jan")]
    add(t, "Ana", "for Ola")
    add(t, "Bo", "for Jan")
    t.script("""
        /add gendo x2
        /fight
        /initiative everyone rolled 1S 1S 4S 4S
        /attack Gendo 1 Ana rolled 2S 3
        /attack Gendo 2 Bo rolled 2S 4
    """)
    buttons = [(seat, t.actions(seat)[0]) for seat in seats]
    for seat, button in buttons:
        t.play(f"{button.line} passive", seat, turn=button.turn)
        assert t.refusal(f"{button.line} passive", seat, turn=button.turn).code == "stale_turn"
    assert (t.left("Ana", "flesh"), t.left("Bo", "flesh"), acting(t)) == (7, 6, ["Ana", "Bo"])


def test_one_action_cannot_meet_two_attacks_at_once():
    t = duel(bo="3S")
    add(t, "Cy")
    t.script("""
        /initiative Cy rolled 1S
        /defend Cy ask
        /attack Ana Cy rolled 2S
        /attack Bo Cy rolled 2S
        /answer dodge rolled 2S
    """)
    assert "Cy can no longer defend" in notes(t.play("/answer dodge", faces=[]))
    assert t.left("Cy", "flesh") == 7


def test_a_prompt_survives_a_new_name():
    t = duel()
    t.script("/defend Bo parry \n /attack Ana Bo rolled 2S 3S3T \n /rename Ana Ala")
    t.play("/answer counter rolled 2S")
    assert t.left("Ala", "flesh") == 7


@pytest.mark.parametrize(("dice", "ego"), [("3S2T 2S", 5), ("3S2T 3S", 8), ("0S", 8)])
def test_a_mental_attack_meets_mental_defence_and_harms_ego(dice, ego):
    t = duel(armor=4)
    t.play(f"/mental Ana Bo rolled {dice}")
    assert (t.left("Bo", "ego"), t.left("Bo", "flesh"), acting(t)) == (ego, 12, ["Bo"])
