"""Whatever is typed is either refused or rolls without a fault."""

import random

from hypothesis import given
from hypothesis import strategies as st

from rollbook_protocol.refusal import Refusal
from rollbook_server.notation import parse, roll

STARTS = ["d6", "2d6", "3k10", "4dF", "d%", "d2", "999d2", "(d4", "7", "d10000"]
PIECES = [
    *STARTS,
    *["kh", "kl", "dh", "dl", "!", "x", "xo", "ro", "rr", "min", "max", "cs", "t", "tl"],
    *[">=", "<=", "=", ">", "≥", "+", "-", "*", "/", "/", "−", "(", ")", ")", " ", "[a]", "#"],
    *["0", "1", "1", "2", "2", "3", "6", "99999999", "d", "k", "e", "é", "\n", "\x00"],
]


def rolls_or_is_refused(line, chance):
    try:
        expression = parse(line)
    except Refusal as refusal:
        assert refusal.message
        return False
    for pick in (lambda sides: chance.randint(1, sides), lambda sides: 1, lambda sides: sides):
        drawn = []

        def draw(sides, pick=pick, drawn=drawn):
            drawn.append((sides, pick(sides)))
            return drawn[-1][1]

        outcome = roll(expression, draw)
        assert [(face.sides, face.face) for face in outcome.faces] == drawn, line
        assert len(drawn) <= 1000, line
        assert type(outcome.total) is int and abs(outcome.total) < 2**53, line
    if len(expression.reading) <= 200:
        assert parse(expression.reading).term == expression.term, line
    return True


def test_lines_made_of_notation():
    chance = random.Random(1)
    lines = (
        chance.choice(STARTS) + "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
        for _ in range(5000)
    )
    assert sum(rolls_or_is_refused(line, chance) for line in lines) > 300


@given(st.sampled_from(["", *STARTS]), st.text(max_size=30))
def test_any_text(start, text):
    rolls_or_is_refused(start + text, random.Random(1))
