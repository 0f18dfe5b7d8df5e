"""Attributes, and the skills that go with each."""

SKILLS_OF = {
    "body": ("athletics", "brawl", "force", "melee", "stamina", "toughness"),
    "agility": ("crafting", "dexterity", "navigation", "mobility", "projectiles", "stealth"),
    "charisma": ("arts", "conduct", "expression", "leadership", "negotiation", "seduction"),
    "intellect": ("artifact_lore", "engineering", "focus", "legends", "medicine", "science"),
    "psyche": ("cunning", "deception", "domination", "faith", "reaction", "willpower"),
    "instinct": ("empathy", "orienteering", "perception", "primal", "survival", "taming"),
}
ATTRIBUTES = tuple(SKILLS_OF)
ATTRIBUTE_OF = {skill: attribute for attribute, skills in SKILLS_OF.items() for skill in skills}
SKILLS = tuple(ATTRIBUTE_OF)
EXCLUSIVE_SKILLS = (("focus", "primal"), ("faith", "willpower"))
BACKGROUNDS = ("allies", "authority", "network", "renown", "resources", "secrets")


def label(trait: str) -> str:
    return trait.replace("_", " ").title()
