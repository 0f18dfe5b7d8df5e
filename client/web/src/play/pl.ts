import { addPolish } from "../core/words";

addPolish({
  "Edit as a typed line": "Edytuj jako polecenie",
  "Add combatants": "Dodaj postacie",
  "Take a character": "Weź postać",
  "Act for {who}": "Zastąp: {who}",
  "Undo last": "Cofnij ostatnie",
  "One by one": "Po kolei",
  "{who} is away": "{who} jest offline",
  "Waiting for {who}": "Teraz: {who}",
  "Waiting for the GM": "Teraz: MG",
  "This table is closed. Its whole log can still be read and checked.":
    "Ten stół jest zamknięty. Cały jego dziennik nadal można czytać i sprawdzać.",
  "You are watching.": "Oglądasz jako widz.",
  "Dice tray": "Tacka z kośćmi",
  "Round {round}": "Runda {round}",
  "At the table": "Przy stole",
  "All {n}": "Wszyscy: {n}",
  "No combatants yet. The dice work without them.":
    "Nie ma jeszcze postaci. Kości działają i bez nich.",
  "Saved rolls": "Zapisane rzuty",
  "Save a roll": "Zapisz rzut",
  "Dice or a line": "Kości lub polecenie",
  Save: "Zapisz",
  "Die with {sides} sides": "Kość o {sides} ściankach",
  "Who sees it": "Kto to widzi",
  "For all": "Dla wszystkich",
  "Me and the GM": "Ja i MG",
  "GM only": "Tylko MG",
  "Roll {dice}": "Rzuć {dice}",
  "Tap dice to roll": "Wybierz kości",
  Clear: "Wyczyść",
});
