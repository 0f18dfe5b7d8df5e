"""Sheets that /add knows by name. The game sets no scale, so the numbers are only a sample."""

EXAMPLES = {
    "zwiadowca": """
name = "Zwiadowca"

[attributes]
Siła = 4
Zręczność = 6
Percepcja = 5

[skills]
Skradanie = 3
Broń palna = 2
Pierwsza pomoc = 1

[condition]
Zdrowy = 0
Draśnięty = -1
Ranny = -2
Ciężko ranny = -4
""",
    "bandyta": """
name = "Bandyta"

[attributes]
Siła = 5
Zręczność = 4
Percepcja = 4

[skills]
Bijatyka = 2
Czujność = 1

[condition]
Zdrowy = 0
Ranny = -2
""",
}
