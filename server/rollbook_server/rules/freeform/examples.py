"""Sheets that /add knows by name."""

EXAMPLES = {
    "ranger": """
name = "Ranger"
hp = 20
initiative = "1d20+1"

[tracks]
luck = 3

[rolls]
Attack = "1d20+5"
Notice = "1d20+2"
Sneak = "1d20+1"

[damage]
Sword = "1d8+3"
Bow = "1d6+1"

[healing]
Potion = "2d4+2"
""",
    "wolf": """
name = "Wolf"
hp = 7
initiative = "1d20+2"

[rolls]
Attack = "1d20+3"

[damage]
Bite = "1d4+1"
""",
}
