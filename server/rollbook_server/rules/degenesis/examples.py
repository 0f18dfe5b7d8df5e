"""The sheets that ship with the game, and the one that a form is drawn from."""

from rollbook_server.rules.degenesis import traits

SPIT = """\
name = "Spit"
rules = "degenesis"
armor = 2
attributes = { body = 4, psyche = 4, instinct = 2 }
skills = { melee = 2, force = 1, toughness = 4, reaction = 1, primal = 2 }

[[weapons]]
name = "Splayer"
skill = "melee"
handling = -1
damage = "4+F/3"
qualities = ["Cutting"]
"""

GENDO = """\
name = "Gendo"
rules = "degenesis"
kind = "creature"
flesh = 10
trauma = 5
ego = 6
initiative = 8
armor = 2
attacks = [{ name = "Bite", dice = 7, damage = "2+1D" }]
"""

EXAMPLES = {"spit": SPIT, "gendo": GENDO}

_WEAPON = {"damage": "1", "qualities": [""], "magazine": 0, "close": 0, "far": 0, "bullets": True}
BLANK_SHEET = {
    "name": "",
    "kind": "character",
    **dict.fromkeys(("culture", "concept", "cult", "rank"), ""),
    "attributes": dict.fromkeys(traits.ATTRIBUTES, 1),
    "skills": dict.fromkeys(traits.SKILLS, 0),
    "backgrounds": dict.fromkeys(traits.BACKGROUNDS, 0),
    **dict.fromkeys(("flesh", "trauma", "ego", "spores", "initiative", "defense"), 0),
    "spends_ego": False,
    "armor": 0,
    "armors": [{"name": "", "rating": 0, "qualities": [""]}],
    "weapons": [{"name": "", "skill": "melee", "handling": 0, **_WEAPON}],
    "attacks": [{"name": "", "skill": "brawl", "dice": 1, **_WEAPON}],
    "notes": "",
}
