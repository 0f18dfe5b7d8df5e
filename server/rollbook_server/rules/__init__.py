"""The interface between a table and a game. These names are what a rule set may use."""

from rollbook_server.rules.registry import rule_set, rule_set_names
from rollbook_server.rules.rolling import read_notation, roll_notation
from rollbook_server.rules.ruleset import RuleSet, Sheet, Verb
from rollbook_server.rules.scene import Scene, controls, pack, unpack
from rollbook_server.rules.tags import after_action, after_round, modifiers, put_tag
from rollbook_server.rules.throws import Throw
from rollbook_server.rules.words import Words, pick, whole_number

__all__ = [
    "RuleSet",
    "Scene",
    "Sheet",
    "Throw",
    "Verb",
    "Words",
    "after_action",
    "after_round",
    "controls",
    "modifiers",
    "pack",
    "pick",
    "put_tag",
    "read_notation",
    "roll_notation",
    "rule_set",
    "rule_set_names",
    "unpack",
    "whole_number",
]
