"""House rules: a game's own, and those that every table has."""

from collections.abc import Mapping
from functools import cache

from rollbook_protocol.actions import HouseRule
from rollbook_server.rules import RuleSet, pick

_EVERY_TABLE = (
    HouseRule("foe-health", "What players see of a foe's wounds.", ("rough", "exact")),
    HouseRule("entered-dice", "Who may type in real dice.", ("gm", "all", "nobody")),
    HouseRule("witness", "Whose rolls a player's device witnesses.", ("gm", "all", "off")),
    HouseRule("players-add", "Whether players may add and edit characters.", ("yes", "no")),
)


def house_rules(rules: RuleSet) -> tuple[HouseRule, ...]:
    return (*rules.house_rules, *_EVERY_TABLE)


@cache
def defaults(rules: RuleSet) -> dict[str, str]:
    return {rule.name: rule.options[0] for rule in house_rules(rules)}


def switch(rules: RuleSet, name: str, value: str) -> tuple[str, str]:
    """A house rule and its value, as typed, in their proper spelling."""
    rule = pick(name, house_rules(rules), lambda rule: rule.name, "house rule")
    return rule.name, pick(value, rule.options, str, f"setting of {rule.name}")


def preset(rules: RuleSet, name: str) -> dict[str, str]:
    """Every house rule that any preset sets, as this one has it."""
    chosen = rules.presets[pick(name, rules.presets, str, f"{rules.title} preset")]
    usual = defaults(rules)
    return {rule: chosen.get(rule, usual[rule]) for p in rules.presets.values() for rule in p}


def opening_house(rules: RuleSet, preset_name: str, house: Mapping[str, str]) -> dict[str, str]:
    preset_name = preset_name or next(iter(rules.presets), "")
    chosen = dict(switch(rules, name, value) for name, value in house.items())
    return defaults(rules) | (preset(rules, preset_name) if preset_name else {}) | chosen
