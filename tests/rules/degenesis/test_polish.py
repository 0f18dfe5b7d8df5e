"""Nothing that Degenesis can show lacks its Polish."""

import ast
import re
from pathlib import Path

from rollbook_protocol.board import Tag
from rollbook_server.rules import degenesis, rule_set
from rollbook_server.rules.degenesis import combat, conditions, defence, gear, traits, trials

RULES = rule_set("degenesis")
POLISH = RULES.words["pl"]
# Where each of these calls has its label.
LABELLED = dict.fromkeys(("Action", "Choice", "Noted", "Option", "Term"), 0)
LABELLED |= {"_offer": 0, "one_of": 0, "who": 0, "PoolRoll": 1, "_roll": 2}


def written_out(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and re.search("{(who|task|score)}", str(node.value)):
            yield node.value
        elif isinstance(node, ast.Call):
            at = LABELLED.get(getattr(node.func, "id", getattr(node.func, "attr", "")), 99)
            for label in node.args[at : at + 1]:
                texts = (label.body, label.orelse) if isinstance(label, ast.IfExp) else (label,)
                yield from (text.value for text in texts if isinstance(text, ast.Constant))


def missing(english):
    return {text for text in english if re.search("[a-z]", text)} - POLISH.keys()


def test_notes_prompts_buttons_and_terms():
    folder = Path(degenesis.__file__).parent
    english = {text for path in folder.glob("*.py") for text in written_out(path)}
    assert len(english) > 120
    english |= {*defence.STANCES.values(), *trials.NAMELESS_VERDICTS.values(), trials.HELP}
    english |= {*map(str.title, combat.RANGE_DICE), *combat.COVER_DEFENCE}
    english |= {weapon.name for weapon in gear.UNARMED}
    english |= {tag.name for tag in vars(conditions).values() if isinstance(tag, Tag)}
    assert missing(english) == set()


def test_help_and_house_rules():
    english = {verb.help for verb in RULES.verbs} | set(RULES.presets)
    for rule in RULES.house_rules:
        english |= {rule.name, rule.help, *rule.options}
    assert missing(english) == set()


def test_sheet_fields():
    english = {*map(traits.label, traits.ATTRIBUTES + traits.SKILLS), *traits.BACKGROUNDS}
    english |= {*RULES.sheet_hints.values(), *RULES.sheet_options["kind"], *gear.WEAPON_SKILLS}
    for key, value in RULES.blank_sheet.items():
        english |= {key, *(value[0] if isinstance(value, list) else ())}
    assert missing(english) == set()


def test_the_polish_has_the_same_gaps():
    for english, polish in POLISH.items():
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", polish))
