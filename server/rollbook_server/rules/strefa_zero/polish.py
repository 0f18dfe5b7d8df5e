"""Strefa Zero in its own language."""

from rollbook_server.rules.freeform.polish import TRACKER_POLISH

POLISH = TRACKER_POLISH | {
    # Verbs and house rules.
    "Roll a d10 at or under the base, alone or against someone.": (
        "Rzuć k10 i nie przekrocz bazy, zwyczajnie albo przeciw komuś."
    ),
    "Move to a step of Condition. Its modifier applies to every test.": (
        "Ustaw stopień Kondycji. Jego modyfikator liczy się w każdym teście."
    ),
    "The GM's modifier to every test, for darkness or a storm.": (
        "Modyfikator MG do każdego testu, na przykład za ciemność albo burzę."
    ),
    "situation": "sytuacja",
    # Rolls and notes.
    "Base": "Baza",
    "Quality": "Jakość",
    "Modifier": "Modyfikator",
    "Condition": "Kondycja",
    "Situation": "Sytuacja",
    "success": "sukces",
    "failure": "porażka",
    "critical success": "krytyczny sukces",
    "critical failure": "krytyczna porażka",
    "The opposed test is a tie": "Test przeciwstawny kończy się remisem",
    "{who} wins the opposed test": "{who} wygrywa test przeciwstawny",
    "The first roll wins": "Wygrywa pierwszy rzut",
    "The second roll wins": "Wygrywa drugi rzut",
    "{who} gives way": "{who} ustępuje",
    "{who}: Condition is now {step}": "{who}: Kondycja to teraz {step}",
    # Buttons and prompts.
    "Test a number": "Test na liczbę",
    "Opposed test": "Test przeciwstawny",
    "Attribute": "Atrybut",
    "Skill": "Umiejętność",
    "No skill": "Bez umiejętności",
    "Against": "Przeciw",
    "Step": "Stopień",
    "{who} is opposed. Which attribute?": "{who}: test przeciwstawny. Który atrybut?",
    "{who} is opposed. Which skill?": "{who}: test przeciwstawny. Która umiejętność?",
    "Roll as proposed": "Rzuć według propozycji",
    "Give way": "Ustąp",
    # The sheet.
    "attributes": "atrybuty",
    "skills": "umiejętności",
    "condition": "kondycja",
    "value": "wartość",
    "A test adds one attribute and one skill. The names are yours.": (
        "Test sumuje jeden atrybut i jedną umiejętność. Nazwy są dowolne."
    ),
    "Each step and its modifier to every test, such as 0, -1 and -2.": (
        "Każdy stopień i jego modyfikator do testów, na przykład 0, -1 i -2."
    ),
}
