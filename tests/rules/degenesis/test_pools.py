import pytest

from rollbook_protocol.state import GM
from rollbook_server.rules import rule_set
from rollbook_server.table import solo
from tests.rules.degenesis.play import add, answers, duel, roll, tags, working
from tests.rules.reading import acting, notes, rolls
from tests.support.table import Sitting


@pytest.fixture
def t():
    t = Sitting("degenesis")
    add(t, "Ana")
    add(t, "Bo")
    return t


def figures(events):
    result = working(roll(events).result)
    return result["Successes"], result["Triggers"], roll(events).outcome


def test_four_and_up_succeed_and_a_six_is_a_trigger_too(t):
    events = t.play("/test 6D vs 2 # the lock", faces=[6, 5, 4, 3, 2, 1])
    assert figures(events) == (3, 1, "success")
    assert roll(events).marks == ("trigger", "success", "success", "", "", "one")
    assert roll(events).comment == "the lock"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("4D vs 2 rolled 6,1,1,2", (1, 0, "botch")),
        ("4D vs 2 rolled 6,1,2,2", (1, 0, "failure")),
        ("5D vs 2 rolled 6,4,1,1,1", (2, 1, "success")),
        ("4D vs 2 rolled 1S0T2O", (1, 0, "botch")),
        ("4D rolled 2S1T", (2, 1, "")),
        ("2D rolled 1,2", (0, 0, "botch")),
    ],
)
def test_a_botch_is_a_failure_with_more_ones_than_successes(t, line, expected):
    assert figures(t.play(f"/test {line}")) == expected


def test_pool_15_rolls_12_dice_and_adds_3_successes(t):
    events = t.play("/test 15D vs 4", faces=[6] + [2] * 11)
    assert figures(events) == (4, 1, "success")
    assert figures(t.play("/test 15D vs 4 rolled 12S")) == (15, 0, "success")
    assert t.refusal("/test 15D rolled 13S").code == "bad_dice"


def test_an_empty_pool_rolls_nothing_or_by_house_rule_one_die(t):
    assert figures(t.play("/test 2D mod -5 vs 1", faces=[])) == (0, 0, "failure")
    t.play("/house empty-pool one-die")
    assert figures(t.play("/test 2D mod -5 vs 1", faces=[6])) == (1, 1, "success")


@pytest.mark.parametrize("typed", ["5S", "2S3T", "6,5,4", "6,5,4,3,2", "7,1,1,1", "2T", "2S 2S"])
def test_dice_that_do_not_fit_the_pool_are_refused(t, typed):
    assert t.refusal(f"/test 4D rolled {typed}").code == "bad_dice"


@pytest.mark.parametrize(
    ("pool", "terms"),
    [
        ("body+melee", {"Body": 3, "Melee": 3}),
        ("BOD + Mel", {"Body": 3, "Melee": 3}),
        ("melee", {"Body": 3, "Melee": 3}),
        ("intellect+melee −2", {"Intellect": 2, "Melee": 3, "Modifier": -2}),
        ("Ciało + sila woli", {"Body": 3, "Willpower": 2}),
        ("artifact lore", {"Intellect": 2, "Artifact Lore": 0}),
        ("charisma+arts+2", {"Charisma": 1, "Arts": 0, "Dice": 2}),
        ("mental defense", {"Psyche": 3, "Willpower": 2}),
        ("4d mod +1 mod +1D", {"Dice": 4, "Modifier": 2}),
    ],
)
def test_a_pool_is_read_as_people_type_it(t, pool, terms):
    assert working(roll(t.play(f"/test ana {pool} VS 2")).terms) == terms


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("", "needs a pool"),
        ("Ana", "needs a pool after Ana"),
        ("Ana mellee", "Did you mean melee?"),
        ("8D vs", 'follow "vs"'),
        ("8D vs 0", "from 1 to 100"),
        ("999D", "at most 100"),
        ("8D mod x", "-2, +2S, +1T"),
        ("Ana body+", "is no pool"),
        ("Ana melee vs Ana melee", "someone else"),
    ],
)
def test_a_bad_test_says_what_is_wrong(t, line, says):
    assert says in t.refusal(f"/test {line}").message


def test_a_player_with_one_character_need_not_name_it():
    t = Sitting("degenesis")
    seat = t.join("Ola")
    add(t, "Ana", "for Ola")
    assert roll(t.play("/test perception vs 2", seat)).who == "Ana"
    assert roll(t.play("/test 3D", seat)).who == ""


def test_each_point_of_trauma_costs_a_die_on_every_pool():
    t = duel()
    t.play("/set Ana trauma 4")
    assert roll(t.play("/test Ana melee")).reading == "4D"
    assert roll(t.play("/attack Ana Bo rolled 0S")).reading == "4D vs 2"
    t.play("/pass")
    assert roll(t.play("/initiative Ana")).reading == "4D"


@pytest.mark.parametrize("bonus", ["+2S +2T", "mod +2S mod +2T", "mod 2S2T"])
def test_a_bonus_of_2s_and_2t_on_5s1t_is_7s3t(t, bonus):
    assert figures(t.play(f"/test 8D vs 2 {bonus} rolled 5S1T")) == (7, 3, "success")


def test_a_switched_off_modifier_adds_nothing(t):
    t.script('/tag Ana "Burn +2S +2T" \n /mod Ana scope 2')
    events = t.play("/test Ana melee rolled 5S1T")
    assert (roll(events).reading, figures(events)) == ("8D", (7, 3, ""))
    t.script("/toggle Ana burn \n /toggle Ana scope")
    events = t.play("/test Ana melee rolled 5S1T")
    assert (roll(events).reading, figures(events)) == ("6D", (5, 1, ""))


def test_modifiers_last_an_action_a_round_or_until_removed():
    t = duel(ana="4S4T")
    t.script("/mod Ana aim 4 action \n /mod Ana smoke -2 round \n /mod Ana drug 1")
    assert roll(t.play("/attack Ana Bo rolled 0S")).reading == "9D vs 2"
    assert roll(t.play("/attack Ana Bo rolled 0S")).reading == "5D vs 2"
    t.script("/pass \n /pass \n /mod Ana aim 4 action")
    assert roll(t.play("/initiative Ana")).reading == "7D"
    assert tags(t, "Ana") == ["drug", "aim"]


def test_a_modifier_may_be_for_initiative_defence_or_damage_alone():
    t = duel()
    t.script("/mod Ana initiative 2 \n /mod Ana damage 3 \n /mod Bo defence 1")
    assert roll(t.play("/attack Ana Bo rolled 3S")).reading == "6D vs 3"
    assert t.left("Bo", "flesh") == 12 - 8
    t.play("/pass")
    assert roll(t.play("/initiative Ana")).reading == "8D"


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [
        ("3S 2S2T", "Ana wins the opposed roll"),
        ("3S1T 3S2T", "Ana loses the opposed roll"),
        ("3S1T 3S1T", "The opposed roll is a stalemate"),
    ],
)
def test_an_opposed_roll_goes_to_successes_then_triggers(t, dice, verdict):
    assert notes(t.play(f"/test Ana force vs Bo body+force rolled {dice}")) == [verdict]


def test_the_rival_of_a_player_is_asked_to_roll():
    t = duel()
    ola = t.join("Ola")
    t.play("/give Ana Ola")
    assert len(rolls(t.play("/test force against Bo force", ola, faces=[4] * 5))) == 1
    assert answers(t) == [["resist", "yield"]]
    assert t.refusal("/test force against Bo force", ola).code == "prompt_open"
    t.play("/pass", ola)
    assert acting(t) == ["Bo"], "an open challenge must not hold the fight up"
    assert notes(t.play("/answer resist rolled 4S")) == ["Ana wins the opposed roll"]


def test_a_helper_rolls_one_harder_and_gives_triggers_as_dice(t):
    assert roll(t.play("/assist Bo melee vs 2 for Ana rolled 2S2T")).outcome == "failure"
    assert tags(t, "Ana") == []
    t.play("/assist Bo melee vs 2 for Ana rolled 3S2T")
    t.play("/assist 6D vs 2 for Ana rolled 3S1T")
    assert working(roll(t.play("/test Ana melee vs 2")).terms)["Help"] == 3
    assert "Help" not in working(roll(t.play("/test Ana melee vs 2")).terms)


def test_an_extended_task_adds_up_successes_and_triggers(t):
    assert "needs 10" in t.refusal("/test Ana melee task door").message
    t.play("/test Ana melee vs 2 task door needs 7 rolled 4S1T")
    failed = t.play("/test Bo melee vs 2 task Door rolled 1S1T")
    assert notes(failed) == ["door: 4 of 7 successes, Triggers 1"]
    done = t.play("/test Bo melee vs 2 task door rolled 3S2T")
    assert notes(done) == ["door is done: 7 of 7 successes, Triggers 3"]
    assert t.board.memo == ""


def test_a_test_in_a_fight_is_free_unless_it_is_the_action():
    t = duel()
    t.play("/test Ana perception")
    assert acting(t) == ["Ana"]
    assert t.refusal("/test Bo athletics action").code == "not_your_turn"
    t.play("/test Ana athletics action")
    assert acting(t) == ["Bo"]


def test_a_secret_test_is_for_the_roller_and_the_gm(t):
    ola, jan = t.join("Ola"), t.join("Jan")
    t.play("/test 4D secret", ola)
    assert [len(rolls(t.copy(seat)[-1].events)) for seat in (GM, ola, jan)] == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("test 4D vs 2", [6, 4, 1, 2], (2, 1, True, False)),
        ("test 4D vs 2", [6, 1, 1, 2], (1, 0, False, True)),
        ("test 2D", [4, 2], (1, 0, True, False)),
        ("test 2D", [3, 2], (0, 0, False, False)),
        ("test 1D vs 1D", [4, 4], (1, 0, False, False)),
        ("test 1D vs 1D", [6, 4], (1, 1, True, False)),
    ],
)
def test_a_roll_without_a_table_is_reported(text, faces, expected):
    dice = iter(faces)
    report = rule_set("degenesis").report(solo("degenesis", text, [], lambda _: next(dice))[0])
    assert report == dict(zip(("successes", "triggers", "success", "botch"), expected, strict=True))
