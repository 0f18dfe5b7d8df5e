"""The tracker's words in Polish. Notes use the present tense, which has no gender."""

TRACKER_POLISH = {
    # Verbs and house rules.
    "Roll initiative for all of yours, or for one. Dice or a number replace the sheet's.": (
        "Rzuć na inicjatywę za wszystkie swoje postacie albo za jedną. "
        "Kości lub liczba zastępują te z karty."
    ),
    "End the turn.": "Zakończ turę.",
    "Act later in the round, and keep that place.": (
        "Działaj później w tej rundzie i zostań na tym miejscu."
    ),
    "Take points off a track: a number, dice, or a roll from your sheet.": (
        "Odejmij punkty z licznika: liczbę, kości albo rzut z karty."
    ),
    "Give points back, up to the track's maximum.": "Przywróć punkty, najwyżej do maksimum.",
    "How often initiative is rolled.": "Jak często rzuca się na inicjatywę.",
    "Which side goes first on equal initiative.": "Która strona zaczyna przy równej inicjatywie.",
    "Whether the unconscious keep their turn.": "Czy nieprzytomni zachowują swoją turę.",
    "Whom a player may damage besides their own: the GM's combatants, anyone or nobody.": (
        "Kogo gracz może ranić poza własnymi postaciami: postacie MG, każdego albo nikogo."
    ),
    "ties": "remisy",
    "unconscious": "bez przytomności",
    "players-harm": "gracze ranią",
    "once": "raz",
    "each-round": "co rundę",
    "party": "drużyna",
    "foes": "przeciwnicy",
    "skip": "pomijaj",
    "act": "działają",
    "gm": "MG",
    "anyone": "każdego",
    "nobody": "nikt",
    # Rolls and notes.
    "test": "test",
    "initiative": "inicjatywa",
    "damage": "obrażenia",
    "healing": "leczenie",
    "Round {round}": "Runda {round}",
    "{who} takes initiative {score}": "{who} ma inicjatywę {score}",
    "{who} ends the turn": "{who} kończy turę",
    "{who} waits until after {target}": "{who} czeka, aż zadziała {target}",
    "{who} takes {amount} damage": "{who} otrzymuje obrażenia: {amount}",
    "{who} is healed by {amount}": "{who} otrzymuje leczenie: {amount}",
    "{who} loses {amount} {track}": "{who} traci {amount} ({track})",
    "{who} regains {amount} {track}": "{who} odzyskuje {amount} ({track})",
    "{who}: {tag} ends": "{who}: kończy się {tag}",
    # Buttons.
    "Roll initiative": "Rzuć na inicjatywę",
    "Roll initiative for all of yours": "Rzuć na inicjatywę za wszystkie swoje postacie",
    "End turn": "Zakończ turę",
    "Delay": "Zaczekaj",
    "Until after": "Aż zadziała",
    "Roll damage": "Rzuć na obrażenia",
    "Heal": "Ulecz",
    "Damage": "Zrań",
    "Roll healing": "Rzuć na leczenie",
    "Spend": "Wydaj",
    "Regain": "Odzyskaj",
    "Test": "Test",
    "Target": "Cel",
    "With": "Czym",
    "Amount": "Ile",
    "Track": "Licznik",
    "Who sees it": "Kto to widzi",
    "Everyone": "Wszyscy",
    "Only the GM": "Tylko MG",
    # The sheet.
    "name": "nazwa",
    "hp": "PW",
    "tracks": "liczniki",
    "max": "maksimum",
    "dice": "kości",
    "notes": "notatki",
    "Dice or a number, such as 1d20+2.": "Kości albo liczba, na przykład 1k20+2.",
    "Hit points. Leave 0 for none.": "Punkty wytrzymałości. Zostaw 0, jeśli ich nie ma.",
    "Other points that run out, such as mana or arrows.": (
        "Inne punkty, które się zużywają, na przykład mana albo strzały."
    ),
    "Each becomes a button that rolls and takes points off a target.": (
        "Każdy wpis to przycisk, który rzuca i odejmuje celowi punkty."
    ),
    "Each becomes a button that rolls and gives points back.": (
        "Każdy wpis to przycisk, który rzuca i przywraca punkty."
    ),
}

FREEFORM_POLISH = TRACKER_POLISH | {
    "Any game": "Dowolna gra",
    "Roll for a combatant, with its named modifiers.": "Rzuć za postać, z jej modyfikatorami.",
    "Roll": "Rzut",
    "rolls": "rzuty",
    "Checks and attack rolls, such as 1d20+5.": "Testy i rzuty na trafienie, na przykład 1k20+5.",
}
