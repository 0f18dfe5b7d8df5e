"""The sheets that ship with the game, and the one that a form is drawn from."""

from rollbook_server.rules.degenesis import gear, origins, traits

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

_DERIVED = ("flesh", "trauma", "ego", "spores", "initiative", "defense")
_WEAPON = {"damage": "1", "qualities": [""], "magazine": 0, "close": 0, "far": 0, "bullets": True}
BLANK_SHEET = {
    "name": "",
    "kind": "character",
    **dict.fromkeys(("culture", "concept", "cult", "rank"), ""),
    "attributes": dict.fromkeys(traits.ATTRIBUTES, 1),
    "skills": dict.fromkeys(traits.SKILLS, 0),
    "backgrounds": dict.fromkeys(traits.BACKGROUNDS, 0),
    **dict.fromkeys(_DERIVED, 0),
    "spends_ego": False,
    "armor": 0,
    "armors": [{"name": "", "rating": 0, "qualities": [""]}],
    "weapons": [{"name": "", "skill": "melee", "handling": 0, **_WEAPON}],
    "attacks": [{"name": "", "skill": "brawl", "dice": 1, **_WEAPON}],
    "notes": "",
}
SHEET_OPTIONS = {
    "kind": ("character", "creature"),
    "culture": tuple(origins.CULTURES),
    "concept": tuple(origins.CONCEPTS),
    "cult": tuple(origins.CULTS),
    "skill": gear.WEAPON_SKILLS,
}
SHEET_HINTS = {
    "kind": "A creature has no attributes: each of its skills is a whole pool.",
    "culture": "With a Culture, Concept or Cult, points and caps are counted as at creation.",
    "skills": "Focus excludes Primal, and Faith excludes Willpower.",
    **dict.fromkeys(_DERIVED, "Leave 0 to have it worked out."),
    "armors": "Worn in layers: the best piece, and +1 for each further one, up to 4.",
    "weapons": "The first is the usual one. Damage is a formula, such as 4+F/3 or 2+1D.",
    "attacks": "For creatures: the dice are the whole pool.",
}
