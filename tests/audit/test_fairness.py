"""What a GM who knows the seed can and cannot do, and whether the dice are even."""

import hmac
import random
from collections import Counter

import pytest

from rollbook_protocol import dice
from rollbook_protocol.events import Rolled
from tests.audit.evenings import seated
from tests.audit.forging import audited


def picked_for_a_twenty(t, guess=dice.NO_WITNESS):
    secret = dice.secret(t.seed, "s1", t.state.lanes["s1"].n)
    while True:
        command = t.command("/roll d20")
        if dice.SeededDice(secret, command, guess).draw(20) == 20:
            return command


def total(entry):
    return next(event.total for event in entry.events if isinstance(event, Rolled))


def test_a_gm_who_knows_the_seed_can_pick_an_unwitnessed_roll():
    t = seated("freeform")
    assert [total(t.send(picked_for_a_twenty(t))) for _ in range(10)] == [20] * 10
    # The proof holds, so the audit can only say that nobody witnessed them.
    report = audited(t, "s2")
    assert report.ok
    assert report.remarks["unwitnessed"].count == 10


def test_picking_gains_nothing_on_a_witnessed_roll():
    t, ana = seated("freeform"), random.Random(1)
    t.witnesses = ["s2"]
    totals, answer = [], dice.NO_WITNESS
    for turn in range(400):
        # The GM bets on silence, or on the same answer as last time.
        t.send(picked_for_a_twenty(t, answer if turn % 2 else dice.NO_WITNESS))
        totals.append(total(t.resolve(answer := ana.randbytes(32))))
    assert 8 <= totals.count(20) <= 34
    assert sum(totals) / len(totals) == pytest.approx(10.5, abs=0.9)


def unevenness(faces, sides, bins):
    """Chi-squared, in standard deviations above its mean."""
    counts = Counter((face - 1) * bins // sides for face in faces)
    expected = len(faces) / bins
    chi_squared = sum((counts[bin] - expected) ** 2 / expected for bin in range(bins))
    return (chi_squared - (bins - 1)) / (2 * (bins - 1)) ** 0.5


# A bare remainder is off by a part in a billion on a d6. On this die, by a half.
WIDE = 3 * 2**30


@pytest.mark.parametrize("sides", [2, 6, 10, 20, 100, WIDE])
def test_faces_are_even(sides):
    hands = (dice.SeededDice(dice.secret(b"seed", "s1", n), {"n": n}) for n in range(1500))
    faces = [hand.draw(sides) for hand in hands for _ in range(20)]
    assert 1 <= min(faces) <= max(faces) <= sides
    assert unevenness(faces, sides, min(sides, 100)) < 4


def test_that_test_would_catch_modulo_bias():
    words = (hmac.digest(b"seed", n.to_bytes(4), "sha256")[:4] for n in range(30_000))
    assert unevenness([int.from_bytes(word) % WIDE + 1 for word in words], WIDE, 100) > 100
