"""A session answers declared rolls by itself, and sees that its answer was used."""

import copy

import pytest

from rollbook_client import Notice
from tests.client.host import Host


def notices(host):
    return [update.message for update in host.updates if isinstance(update, Notice)]


def test_a_declaration_is_answered_once():
    host = Host()
    host.gm_declares()
    [answer] = host.hear()
    assert (answer["declared"], host.hear()) == (3, [])
    host.resolve(answer["witness"])
    assert (host.updates[-1].proof, host.alarms) == ("witnessed", [])
    host.gm_declares()
    assert host.hear()[0]["witness"] != answer["witness"]


@pytest.mark.parametrize("snapshot", [False, True])
def test_after_a_drop_the_same_bytes_are_sent_again(snapshot):
    host = Host()
    host.gm_declares()
    answer = host.hear()
    host.connect(snapshot)
    assert host.hear() == answer
    host.resolve(answer[0]["witness"])
    assert host.alarms == []


@pytest.mark.parametrize(("used", "why"), [("ab" * 32, "replaced"), (None, "left out")])
def test_an_answer_that_was_not_used_is_disputed(used, why):
    host = Host()
    host.gm_declares()
    host.hear()
    host.resolve(used)
    assert host.alarms == [("witness", 4)]
    assert host.hear()[-1]["text"] == f"/dispute 4 My answer as witness was {why}."


@pytest.mark.parametrize("snapshot", [False, True])
def test_hanging_up_does_not_hide_a_replaced_answer(snapshot):
    host = Host()
    host.gm_declares()
    host.hear()
    host.table.resolve(b"x" * 32)
    host.connect(snapshot)
    assert host.alarms == [("witness", 4)]


def test_an_answer_lost_with_its_socket_is_no_alarm():
    host = Host()
    host.gm_declares()
    host.hear()
    host.table.resolve(None)
    host.connect()
    assert (host.alarms, host.hear()) == ([], [])
    assert "lost" in notices(host)[0]


@pytest.mark.parametrize("delay", ["a new socket", "a busy client"])
def test_an_answer_that_was_late_for_a_known_reason_is_no_alarm(delay):
    host = Host()
    host.gm_declares()
    host.now += 1.9
    if delay == "a new socket":
        host.connect()
    assert host.hear()[0]["type"] == "witness"
    host.resolve(None)
    assert host.alarms == []


def test_a_seat_that_slept_through_a_roll_only_says_that_it_is_back():
    host = Host()
    host.gm_declares()
    host.resolve(None)
    assert (host.alarms, host.hear()) == ([], [{"type": "ping"}])


def test_an_answer_that_was_never_given_is_an_alarm():
    host = Host()
    host.gm_declares()
    host.resolve("ab" * 32)
    assert host.alarms == [("witness", 4)]


@pytest.mark.parametrize("honest", [True, False])
def test_a_hidden_rolls_witness_is_checked_when_it_is_revealed(honest):
    host = Host()
    host.gm_declares("/gmroll d20")
    answer = host.hear()[0]["witness"]
    host.resolve(answer if honest else "ab" * 32)
    assert host.alarms == []
    host.table.play("/reveal 4")
    host.push()
    assert host.alarms == ([] if honest else [("witness", 4)])


def test_a_host_that_rewinds_to_declare_again_gets_no_answer():
    host = Host()
    before = copy.copy(host.table.stored), host.table.book
    host.gm_declares()
    host.hear()
    host.table.stored, host.table.book = before
    host.table.send(host.table.command("/roll 2d6"))
    host.connect(differs=True)
    assert set(host.alarms) == {("receipt", 3), ("witness", 3)}
    assert host.hear() == []


def test_a_gms_roll_that_passes_over_a_present_witness_is_pointed_out():
    host = Host()
    host.table.play("/roll d20")
    host.push()
    assert notices(host) == [], "the server may not yet have known of this seat"
    host.now += 60
    host.table.play("/roll d20")
    host.push()
    assert notices(host) == ["Roll #4 had no witness, though you were here to be one."]


def test_a_shared_link_leaves_the_witnessing_to_its_other_device():
    host = Host(shared=True)
    host.gm_declares()
    assert host.hear() == []
    host.resolve("ab" * 32)
    assert host.alarms == []
