"""The bytes of format 1. The expected values are pinned: they may never change."""

import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook_protocol import dice
from rollbook_protocol.canon import canon
from rollbook_protocol.entries import GENESIS, Part, copy_for, read_entry, seal
from rollbook_protocol.events import Said, SeatAdded, TableOpened
from rollbook_protocol.receipts import Head, Signer
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State, fold

SEED = bytes(range(32))
SIGNER = Signer(bytes(range(32, 64)))
WIDE = 2**31 + 1


@pytest.mark.parametrize(
    ("seat", "n", "text", "witness", "sides", "faces"),
    [
        ("s1", 0, "roll 1d10", 0, [10], [8]),
        ("s1", 12, "roll 20d6", 0, [6] * 20, [int(face) for face in "53565413425644364461"]),
        ("s2", 3, "roll d4+d100+d1", 7, [4, 100, 1], [4, 100, 1]),
        # Almost half of all words are thrown away for this die.
        ("s2", 4, "wide dice", 0, [WIDE] * 4, [309294932, 143678521, 722471973, 1585771596]),
    ],
)
def test_seeded_dice(seat, n, text, witness, sides, faces):
    command = {"type": "line", "id": f"{seat}-{n}", "text": text, "nonce": "ab" * 16}
    command["commitment"] = dice.commitment(SEED, seat, n)
    seeded = dice.SeededDice(dice.secret(SEED, seat, n), command, bytes([witness]) * 32)
    assert [seeded.draw(m) for m in sides] == faces


def opening():
    events = (
        TableOpened("t1", 1, hashlib.sha256(SEED).hexdigest(), SIGNER.key),
        SeatAdded("s1", dice.commitment(SEED, "s1", 0)),
    )
    return seal(1, 1798171435000, GENESIS, (Part("all", "0100" * 8, events=events),))


def test_an_entrys_hash():
    assert opening().hash == "b6ce093b2cba5d75a1a3ce3edb2516341e2794bb324e0184a8bcd507af04e082"


def test_a_receipts_signature():
    head = Head("t1", 6, "c040cb8dde22d2a0470a33912b0e96f0e7105f4d9dc0fa05f5b093c88990b79c")
    receipt = SIGNER.sign(head)
    assert receipt.signature.startswith("85f1f5a55283bd676256a62c0a5b269b5031c0e21271e72f9d0c8714")
    assert receipt.is_signed_by(SIGNER.key)
    assert not receipt.is_signed_by(Signer(SEED).key)


@given(st.text())
def test_canonical_json_is_sorted_keys_and_no_spaces(text):
    said = {"type": "said", "seat": "s1", "name": text, "text": text}
    plain = json.dumps(said, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert canon(Said("s1", text, text)) == plain.encode()


def test_a_copy_seals_the_parts_of_other_audiences():
    secret = Part(("s1", "s2"), "00" * 16, events=(Said("s2", "Ana", "psst"),))
    decoy = Part("all", "11" * 16, events=(Said("s3", "Bo", '"to":["s3"]'),))
    stored = canon(seal(1, 0, GENESIS, (secret, decoy)))
    assert copy_for("s2", stored) == stored
    for outsider in ("s3", "s", ""):
        first, second = json.loads(copy_for(outsider, stored))["parts"]
        assert first == {"to": ["s1", "s2"], "digest": hashlib.sha256(canon(secret)).hexdigest()}
        assert second == json.loads(canon(decoy))


@pytest.mark.parametrize(
    ("old", "new"), [(b"seat_added", b"seat_teleported"), (b'"format":1', b'"format":2')]
)
def test_a_newer_log_asks_for_an_upgrade(old, new):
    with pytest.raises(Refusal, match="Upgrade Rollbook"):
        fold(State(), read_entry(canon(opening()).replace(old, new)))


def test_the_fold_refuses_a_gap_and_leaves_its_input_alone():
    start = State()
    state = fold(start, opening())
    assert start == State()
    with pytest.raises(Refusal, match="gap"):
        fold(state, opening())
