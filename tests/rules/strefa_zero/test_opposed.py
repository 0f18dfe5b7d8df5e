import pytest

from tests.rules.reading import notes, rolls, tap
from tests.support.table import Sitting

ANA = "s2"
ATTRIBUTE, SKILL = "{who} is opposed. Which attribute?", "{who} is opposed. Which skill?"


@pytest.fixture
def t():
    t = Sitting("strefa-zero")
    t.join("Ana")
    t.script("/add zwiadowca as Iga for Ana\n/add bandyta")
    return t


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("8 vs 6 rolled 4 3", "The first roll wins"),
        ("8 vs 6 rolled 4 2", "The opposed test is a tie"),
        ("8 vs 6 rolled 9 9", "The first roll wins"),
        # A success of quality 0 beats a failure of quality 5.
        ("15 vs 3 rolled 10,0 3", "The second roll wins"),
        ("2 vs 9 rolled 1 9 2", "The first roll wins"),
        ("2 vs 9 rolled 1,2,1,2", "The second roll wins"),
        ("Iga zr+skr vs Bandyta percepcja+czujnosc +1 rolled 7 3", "Bandyta wins the opposed test"),
        ("Iga sila vs 3 rolled 2 2", "Iga wins the opposed test"),
    ],
)
def test_success_beats_failure_then_quality_decides(t, line, verdict):
    assert notes(t.play(f"/test {line}")) == [verdict]


def test_the_other_side_picks_its_own_base_by_taps(t):
    tap(t, "Opposed test", "Zręczność", "Skradanie", seat=ANA, faces=[6])
    assert t.refusal("/answer Bandyta percepcja", ANA).code == "no_prompt"
    tap(t, ATTRIBUTE, "Percepcja")
    events = tap(t, SKILL, "Czujność", faces=[3])
    assert (rolls(events)[0].total, notes(events)) == (2, ["Iga wins the opposed test"])
    assert not t.board.prompts


def test_an_answer_may_be_typed_whole(t):
    t.play("/test Bandyta sila vs Iga rolled 5")
    (rolled,) = rolls(t.play("/answer zrecznosc broń palna -1", ANA))
    assert rolled.result[0].value == 7


def test_a_proposed_base_takes_one_tap(t):
    t.play("/test Iga sila vs Bandyta sila+bijatyka", ANA)
    assert rolls(tap(t, ATTRIBUTE, "Roll as proposed"))[0].result[0].value == 7


def test_a_wrong_guess_reads_nothing_out_of_a_foes_sheet(t):
    t.play("/test Iga sila vs Bandyta bijatyak", ANA)
    assert b"Bijatyka" not in t.export(ANA)
    assert notes(tap(t, ATTRIBUTE, "Give way")) == ["Bandyta gives way"]


def test_one_challenge_at_a_time_and_it_leaves_with_the_challenger(t):
    t.play("/test Bandyta sila vs Iga")
    assert t.refusal("/test 5 vs Iga").message == "Iga has a test to answer first."
    t.play("/remove Bandyta")
    assert not t.board.prompts


def test_a_hidden_challenger_stays_unnamed(t):
    t.script("/add Cień hidden Spryt 9\n/test Cień spryt vs Iga")
    t.play("/answer percepcja +0", ANA)
    assert "Cień" not in t.export(ANA).decode()


def test_the_wrong_opponent_is_amended(t):
    t.script("/add Osiłek Siła 9\n/test Iga sila vs Bandyta sila rolled 2 4")
    assert notes(t.play(f"/amend {t.state.seq} target Osiłek")) == ["Osiłek wins the opposed test"]


def test_an_amendment_refuses_real_dice_that_no_roll_needs(t):
    t.play("/test 8 rolled 4")
    assert t.refusal(f"/amend {t.state.seq} mod 1 rolled 3").code == "bad_dice"
