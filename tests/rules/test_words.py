"""Nothing that the tracker or Strefa Zero can show lacks its Polish."""

import ast
import re
from pathlib import Path

import pytest

import rollbook_server.rules
from rollbook_server.rules import rule_set

RULES = Path(rollbook_server.rules.__file__).parent
TRACKER = [path for path in RULES.glob("freeform/*.py") if path.name != "game.py"]
SOURCES = {
    "freeform": [*TRACKER, RULES / "freeform" / "game.py"],
    "strefa-zero": [*TRACKER, *RULES.glob("strefa_zero/*.py")],
}
LABELLED = {"Action", "Choice", "Noted", "Option", "Term", "choice", "names"}


def phrases(path):
    """Each text with a gap for a combatant, and each that is written out as a label."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and "{who}" in str(node.value):
            yield node.value
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in LABELLED:
            label = node.args[0]
            for text in (label.body, label.orelse) if isinstance(label, ast.IfExp) else (label,):
                if isinstance(text, ast.Constant):
                    yield text.value


@pytest.mark.parametrize("name", SOURCES)
def test_no_polish_is_missing(name):
    rules = rule_set(name)
    english = {text for p in SOURCES[name] if p.name != "polish.py" for text in phrases(p)}
    english |= {verb.help for verb in rules.verbs} | set(rules.sheet_hints.values())
    for rule in rules.house_rules:
        english |= {rule.name, rule.help, *rule.options}
    for key, value in rules.blank_sheet.items():
        english |= {key, *(value[0] if isinstance(value, list) else ())}
    assert len(english) > 50
    assert {text for text in english if re.search("[a-z]", text)} <= rules.words["pl"].keys()


@pytest.mark.parametrize("name", SOURCES)
def test_the_polish_has_the_same_gaps(name):
    for english, polish in rule_set(name).words["pl"].items():
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", polish))
