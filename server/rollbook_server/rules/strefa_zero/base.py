"""Reads the base of a test: percepcja+skradanie -2."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rollbook_protocol.board import Board, Combatant
from rollbook_protocol.events import Term
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules import Words, modifiers, pick, whole_number
from rollbook_server.rules.strefa_zero.sheet import character, step_of

AGAINST = ("vs", "vs.", "kontra")
SITUATION = "situation"
# A hyphen inside a name is no minus.
_PIECE = re.compile(r"[+-]\s*[0-9]+\b|\+|(?:[^+-]|-(?!\s*[0-9]+\b))+")
_NUMBER = re.compile(r"[+-]?\s*[0-9]+")
_QUOTES = str.maketrans("", "", '"“”„')

# A number, or the name of an attribute or a skill.
Piece = str | int


class Side(NamedTuple):
    """One roll of a test, before its die. `who` is None for a bare number."""

    who: Combatant | None
    terms: tuple[Term, ...]

    @property
    def base(self) -> int:
        return sum(term.value for term in self.terms)


def read_pieces(words: Words) -> list[Piece]:
    """Names and numbers, up to "vs" or the end of the line. A quoted word is one name."""
    pieces: list[Piece] = []
    run = ""
    while words and words.peek() not in AGAINST:
        bare, word = words.peek(), words.next("a base")
        if bare:
            run += f" {bare}"
        else:
            pieces += [*_cut(run, words), word]
            run = ""
    if run.endswith(("+", "-")):
        raise words.refuse(f'Something must follow "{run[-1]}".')
    return [*pieces, *_cut(run, words)]


def _cut(run: str, words: Words) -> Iterator[Piece]:
    for found in _PIECE.findall(run.translate(_QUOTES)):
        piece = found.strip()
        if _NUMBER.fullmatch(piece):
            yield whole_number(piece.replace(" ", ""), "A test")
        elif re.fullmatch(r"[0-9 ]+", piece):
            raise words.refuse("Put + or - between numbers.")
        elif piece not in ("", "+"):
            yield piece


def terms_of(
    who: Combatant | None, pieces: Iterable[Piece], settled: tuple[Term, ...] = ()
) -> tuple[Term, ...]:
    terms = list(settled)
    for piece in pieces:
        if isinstance(piece, int):
            terms.append(Term("Modifier" if terms else "Base", piece))
            continue
        for term in _traits(who, piece):
            if term in terms:
                raise Refusal("usage", f"{term.label} counts only once in a test.")
            terms.append(term)
    return tuple(terms)


def side(board: Board, who: Combatant | None, terms: tuple[Term, ...], mod: int = 0) -> Side:
    """The base, with all that applies by itself: Condition, named modifiers, the situation."""
    step = step_of(who) if who else None
    extras = [
        Term("Modifier", mod),
        Term("Condition", step.value if step else 0),
        *(modifiers(who) if who else ()),
        Term("Situation", int(board.house.get(SITUATION, 0))),
    ]
    return Side(who, (*terms, *(term for term in extras if term.value)))


def _traits(who: Combatant | None, typed: str) -> list[Term]:
    if who is None:
        message = f'"{typed}" needs a sheet. Type /test NAME {typed}, or give a number.'
        raise Refusal("usage", message)
    sheet = character(who)
    traits = sheet.attributes + sheet.skills
    # A space stands for a plus, unless it belongs to a name.
    whole = any(plain(trait.name).startswith(plain(typed)) for trait in traits)
    found = (
        pick(name, traits, lambda trait: trait.name, f"attribute or skill of {who.name}")
        for name in ([typed] if whole else typed.split() or [typed])
    )
    return [Term(trait.name, trait.value) for trait in found]
