"""Rolls and notes, with their faces and working."""

from collections.abc import Iterable
from itertools import zip_longest

from msgspec.structs import replace
from rich.text import Text

from rollbook_client.narration.safe import text
from rollbook_protocol.events import Noted, Rolled, Term, Told

_MARKS = {"success": "bold green", "trigger": "bold yellow", "exploded": "bold yellow"}
# Marks that must show in a pipe too.
_SIGNS = {"trigger": "{}*", "exploded": "{}!", "dropped": "({})", "rerolled": "({})"}
_WORKING_MARKS = {r"~[^~ ]+~": "dropped", r"\d+\*": "success", r"\d+!": "exploded"}
_GOOD = ("success", "critical success", "hit")
_TONES = {
    "heading": "bold cyan",
    "harm": "red",
    "heal": "green",
    "warning": "yellow",
    "override": "magenta",
}
_PROOFS = {"committed": "✓ checked", "witnessed": "✓ witnessed"}


def named(combatant: str) -> str:
    return "someone unseen" if combatant == "?" else combatant


def told(event: Told, roller: str = "", proof: str = "") -> list[Text]:
    """`roller` is the name of the seat, for a roll that is no combatant's."""
    if isinstance(event, Noted):
        return _note(event)
    head, dice = [_who(event, roller), text(event.reading, "cyan")], _dice(event)
    verdict = _verdict(event, proof)
    # Several figures take a line of their own, so that the verdict is never wrapped away.
    if event.result:
        lines = [_spaced(*head, *verdict), Text("  ") + dice]
    else:
        lines = [_spaced(*head, dice, *verdict)]
    steps = "" if _is_notation(event) else event.working
    working = "; ".join(filter(None, [_sum(event.terms), steps]))
    return [*lines, text(f"  {working}", "dim")] if working else lines


def _spaced(*pieces: Text) -> Text:
    return Text(" ").join(filter(None, pieces))


def _note(note: Noted) -> list[Text]:
    sentence = replace(note, who=named(note.who), target=named(note.target)).sentence
    line = text(sentence, _TONES.get(note.tone, ""))
    return [line, text(f"  {_sum(note.terms)}", "dim")] if note.terms else [line]


def _who(roll: Rolled, roller: str) -> Text:
    who = named(roll.who) or roller
    return _spaced(
        text(who, "bold"),
        text(roll.what if roll.what != "roll" else "rolls" if who else ""),
        text(f"→ {named(roll.target)}" if roll.target else ""),
        text(f"({roll.using})" if roll.using else ""),
    )


def _dice(roll: Rolled) -> Text:
    figures = ", ".join(f"{term.label} {term.value}" for term in roll.result)
    figures = figures or ("" if roll.total is None else f"= {roll.total}")
    return _spaced(_faces(roll), text(figures, "bold"))


def _verdict(roll: Rolled, proof: str) -> list[Text]:
    sources = [f"dice of #{roll.reused.seq}"] if roll.reused else []
    if roll.entered or (roll.counts and not roll.reused):
        sources.append("entered")
    return [
        text(roll.outcome.upper(), "bold green" if roll.outcome in _GOOD else "bold red"),
        text(_PROOFS.get(proof, "") if roll.dice else "", "dim green"),
        text(f"({', '.join(sources)})" if sources else "", "dim yellow"),
        text(f"# {roll.comment}" if roll.comment else "", "italic"),
    ]


def _is_notation(roll: Rolled) -> bool:
    """Its working has every face in its place, so they need not be listed as well."""
    return "[" in roll.working and not roll.result


def _faces(roll: Rolled) -> Text:
    if _is_notation(roll):
        working = text(roll.working)
        for pattern, mark in _WORKING_MARKS.items():
            working.highlight_regex(pattern, _face_style(mark))
        return working
    faces = [
        text(_SIGNS.get(mark, "{}").format(die[1]), _face_style(mark))
        for die, mark in zip_longest(roll.faces, roll.marks[: len(roll.faces)], fillvalue="")
    ]
    if roll.counts:
        faces.insert(0, text(roll.counts))
    return Text.assemble("[", Text(" ").join(faces), "]") if faces else Text()


def _face_style(mark: str) -> str:
    return "dim strike" if mark in ("dropped", "rerolled") else _MARKS.get(mark, "")


def _sum(terms: Iterable[Term]) -> str:
    steps = (f"{'−' if term.value < 0 else '+'} {term.label} {abs(term.value)}" for term in terms)
    return " ".join(steps).removeprefix("+ ")
