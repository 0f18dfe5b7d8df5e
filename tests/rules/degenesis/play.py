"""Sets a Degenesis table up in a line, and reads what a line told."""

import json

from rollbook_protocol.events import Noted
from tests.rules.reading import rolls
from tests.support.table import Sitting

SWORD = {"name": "Sword", "damage": "5"}
RIFLE = {"name": "Rifle", "skill": "projectiles", "damage": "6", "magazine": 35}


def add(t, name, *words, **sheet):
    """Pools of 6 to strike, shoot, parry and roll initiative, and 5 to dodge or resist.

    Flesh 12, Trauma 6, Ego 8 and a sword that does 5, unless `sheet` says otherwise.
    """
    attributes = {"body": 3, "agility": 3, "psyche": 3, "intellect": 2}
    skills = dict.fromkeys(("melee", "projectiles", "reaction", "toughness"), 3)
    skills |= dict.fromkeys(("force", "mobility", "willpower", "focus", "medicine"), 2)
    skills |= sheet.pop("skills", {})
    data = {"name": name, "attributes": attributes, "skills": skills, "weapons": [SWORD], **sheet}
    return load(t, data, *words)


def load(t, data, *words):
    return t.play(" ".join(("/add sheet", *words)), file="sheet.json", content=json.dumps(data))


def duel(weapon=SWORD, *, ana="3S", bo="1S", house=None, **bo_sheet):
    """Ana has `weapon`, and with the usual initiative acts before Bo. The GM plays both."""
    t = Sitting("degenesis", house=house)
    add(t, "Ana", "side party", weapons=[weapon])
    add(t, "Bo", **bo_sheet)
    t.play("/fight")
    t.play(f"/initiative Ana Bo rolled {ana} {bo}")
    return t


def having(weapon, *qualities, **more):
    return {**weapon, "qualities": list(qualities), **more}


def roll(events):
    return rolls(events)[0]


def working(terms):
    return {term.label: term.value for term in terms}


def harm(events):
    """The working of the damage."""
    return working(next(e for e in events if isinstance(e, Noted) and e.tone == "harm").terms)


def actions_left(t, name):
    return t.board.fight.turn(t.combatant(name).id).actions


def tracks(t, name):
    return tuple(t.left(name, track) for track in ("flesh", "trauma", "ego"))


def tags(t, name):
    return [tag.name for tag in t.combatant(name).tags]


def answers(t):
    return [[option.text for option in prompt.options] for prompt in t.board.prompts]
