import pytest

from rollbook_protocol.state import GM
from tests.rules.reading import acting, notes, rolls, tap
from tests.support.table import Sitting

ANA, BEN = "s2", "s3"


@pytest.fixture
def t():
    t = Sitting("freeform")
    assert (t.join("Ana"), t.join("Ben")) == (ANA, BEN)
    t.script("/add ranger for Ana\n/add Mage hp 8 mana 5 for Ben\n/add Orc hp 15 rage 2 x2")
    return t


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("/damage Orc 1 4", 11),
        ("/DMG orc1 2d6 + 3 fire rolled 1 5", 6),
        ("/damage Orc 1 2d6+1 half rolled 3,3", 12),
        ("/damage Orc 1 1d4-3 rolled 1", 15),
        ("/damage Orc 1 5 mod -2 # armour", 12),
        ("/damage Orc 1 99", 0),
        ("/damage Orc 1 by Ranger with sw rolled 4", 8),
    ],
)
def test_damage_is_a_number_or_a_roll(t, line, left):
    t.play(line)
    assert t.left("Orc 1", "hp") == left


def test_a_number_is_part_of_the_name_unless_it_is_the_amount(t):
    t.script('/add wolf\n/add wolf\n/damage Wolf 2\n/damage Wolf 2 3\n/damage "Wolf" 2 fire')
    assert (t.left("Wolf", "hp"), t.left("Wolf 2", "hp")) == (3, 4)
    assert rolls(t.script("/fight\n/initiative Wolf 2"))[0].who == "Wolf 2"


def test_one_roll_can_hit_several(t):
    assert len(rolls(t.play("/damage Orc 1 also Orc 2 also Orc 1 2d6 rolled 6,1"))) == 1
    assert t.left("Orc 1", "hp") == t.left("Orc 2", "hp") == 8


def test_at_zero_a_foe_dies_and_one_of_the_party_falls(t):
    t.play("/damage Mage 15 also Orc 1")
    assert (t.combatant("Mage").status, t.combatant("Orc 1").status) == ("unconscious", "dead")
    t.play("/heal Mage 10d6 rolled " + "6 " * 10)
    assert (t.combatant("Mage").status, t.left("Mage", "hp")) == ("active", 8)


def test_another_track_is_named_on_either_side_of_the_amount(t):
    assert notes(t.play("/damage Mage 3 MANA", BEN)) == ["Mage loses 3 mana"]
    t.play("/heal Mage mana 1", BEN)
    t.play("/damage Mage 9 track ma", BEN)
    assert [track.left for track in t.combatant("Mage").tracks] == [8, 0]
    assert t.combatant("Mage").status == "active"


def test_a_player_learns_nothing_of_a_foes_points(t):
    assert notes(t.play("/damage Orc 1 40", ANA))[0] == "Orc 1 takes 40 damage"
    assert "rage" not in t.refusal("/damage Orc 2 1 track rag", ANA).message


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [
        ("gm", {"/damage Orc 1 1", "/heal Mage 1"}),
        ("anyone", {"/damage Orc 1 1", "/heal Mage 1", "/damage Mage 1"}),
        ("nobody", set()),
    ],
)
def test_a_house_rule_says_whom_players_may_harm(t, rule, allowed):
    t.play(f"/house players-harm {rule}")
    t.play("/damage Ranger 1", ANA)
    for line in ("/damage Orc 1 1", "/heal Mage 1", "/damage Mage 1"):
        assert t.play(line, ANA) if line in allowed else t.refusal(line, ANA).code == "not_yours"


def test_an_amendment_moves_the_same_dice_to_the_right_target(t):
    total = rolls(t.play("/damage Orc 1 2d6", ANA))[0].total
    t.play(f'/amend {t.state.seq} target "Orc 2" mod 1')
    assert (t.left("Orc 1", "hp"), t.left("Orc 2", "hp")) == (15, 14 - total)


def test_a_test_takes_named_modifiers_and_uses_up_those_for_one_action(t):
    t.script("/mod Ranger blessed 2\n/mod Ranger aimed 1 action")
    assert rolls(t.play("/test Ranger attack", ANA, faces=[10]))[0].total == 18
    assert rolls(t.play("/test Ranger 1d20 mod -1", ANA, faces=[10]))[0].total == 11


def test_a_secret_test_reaches_only_its_roller_and_the_gm(t):
    t.play("/test Ranger sneak secret", ANA)
    assert [len(rolls(t.copy(seat)[-1].events)) for seat in (GM, ANA, BEN)] == [1, 1, 0]


def test_a_round_needs_no_typing(t):
    t.play("/fight")
    tap(t, "Roll initiative for all of yours", faces=[3, 2])
    tap(t, "Roll initiative", seat=ANA, faces=[19])
    tap(t, "Roll initiative", seat=BEN, faces=[1])
    tap(t, "Test", "Attack", seat=ANA)
    tap(t, "Roll damage", "Orc 2", "Sword", seat=ANA, faces=[8])
    tap(t, "Spend", seat=ANA)
    tap(t, "End turn", seat=ANA)
    tap(t, "Damage", "Ranger", "7")
    tap(t, "Delay", "Mage")
    tap(t, "Roll healing", "Ranger", seat=ANA, faces=[1, 1])
    assert [t.left("Orc 2", "hp"), t.left("Ranger", "hp"), t.left("Ranger", "luck")] == [4, 17, 2]
    assert acting(t) == ["Orc 2"]


@pytest.mark.parametrize("line", ["/damage Mage -3", "/heal Mage −3"])
def test_a_minus_is_not_taken_for_no_points(t, line):
    assert "without a minus" in t.refusal(line).message


def test_a_sketch_whose_name_has_a_space_is_told_to_use_quotes(t):
    assert "takes quotes" in t.refusal("/add Big Bad hp 7").message


def test_real_dice_may_follow_a_comment(t):
    for line in ("/roll 2d6+3 # stealth rolled 3,5", "/test Mage 2d6+3 # stealth ROLLED 3, 5"):
        rolled = rolls(t.play(line))[0]
        assert (rolled.total, rolled.comment, rolled.dice) == (11, "stealth", ())
    assert rolls(t.play("/roll 1d6 # I rolled 2 eggs"))[0].comment == "I rolled 2 eggs"
