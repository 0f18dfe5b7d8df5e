"""Where tables really differ."""

from collections.abc import Mapping
from typing import NamedTuple

from rollbook_protocol.actions import HouseRule

HOUSE_RULES = (
    HouseRule("force", "What F stands for in a damage formula.", ("body+force", "force")),
    HouseRule("rounding", "How fractions of damage are rounded.", ("up", "down")),
    HouseRule("empty-pool", "What a pool of 0 or less rolls.", ("nothing", "one-die")),
    HouseRule("trauma-damage", "Whether Trauma takes dice from a damage formula.", ("no", "yes")),
    HouseRule("salvo-first", "Whether a salvo's first bullet adds to it.", ("yes", "no")),
)

_RULEBOOK = {rule.name: rule.options[0] for rule in HOUSE_RULES}
PRESETS = {"rulebook": _RULEBOOK, "dry-run": _RULEBOOK | {"force": "force", "rounding": "down"}}


class House(NamedTuple):
    """The switches, named as the arithmetic takes them."""

    with_body: bool
    round_up: bool
    one_die_at_least: bool
    trauma_takes_dice: bool
    first_counts: bool


def read_house(switches: Mapping[str, str]) -> House:
    return House(
        with_body=switches.get("force") != "force",
        round_up=switches.get("rounding") != "down",
        one_die_at_least=switches.get("empty-pool") == "one-die",
        trauma_takes_dice=switches.get("trauma-damage") == "yes",
        first_counts=switches.get("salvo-first") != "no",
    )
