"""Modifiers as they are typed: -2, +1D, +2S, +2S2T."""

import re
from typing import NamedTuple

from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.words import Words

LARGEST_MODIFIER = 100

_BONUS = r"(?:[+-]?[0-9]{1,9}[dst])*(?:[+-]?[0-9]{1,9})?"
_SIGNED = r"(?=[+-])" + _BONUS
_PART = re.compile(r"([+-]?)([0-9]+)([dst]?)")
NAMED_BONUS = r"[+-][0-9]{1,2}[st](?:[+-]?[0-9]{1,2}[st])?"
_IN_A_NAME = re.compile(rf"(?<!\S){NAMED_BONUS}(?!\S)")
_SIGNS = str.maketrans("−–—", "---")


class Bonus(NamedTuple):
    dice: int = 0
    successes: int = 0
    triggers: int = 0


def _add_up(texts: list[str]) -> Bonus:
    sums = {"d": 0, "s": 0, "t": 0}
    for text in texts:
        sign = "+"
        for own_sign, number, unit in _PART.findall(text):
            sign = own_sign or sign
            sums[unit or "d"] += int(sign + number)
    return Bonus(*sums.values())


def read_bonus(words: Words) -> Bonus:
    """Every `mod N` of the line, and every signed number that stands alone."""
    texts = [text.lower().translate(_SIGNS) for text in words.options("mod")]
    texts += [found[0] for found in words.matching(_SIGNED)]
    for text in texts:
        if not text or not re.fullmatch(_BONUS, text):
            message = f'"mod" takes dice, successes or Triggers (-2, +2S, +1T), not "{text}".'
            raise Refusal("bad_number", message)
    bonus = _add_up(texts)
    if max(map(abs, bonus)) > LARGEST_MODIFIER:
        raise Refusal("bad_number", f"A modifier is at most {LARGEST_MODIFIER} either way.")
    return bonus


def bonus_in(name: str) -> Bonus:
    """The successes and Triggers in a tag's name, such as "Burn +2S +1T"."""
    return _add_up(_IN_A_NAME.findall(name.lower().translate(_SIGNS)))
