"""Check a whole export, from its first line to its receipt."""

from collections.abc import Callable, Iterable
from typing import IO

from msgspec import Struct

from rollbook_protocol.proof.checker import Checker
from rollbook_protocol.proof.findings import Checked, Problem
from rollbook_protocol.proof.reading import read_log
from rollbook_protocol.proof.values import Json
from rollbook_protocol.refusal import Refusal

# Beyond this many for one verdict, further problems tell nobody anything.
PROBLEMS_LISTED = 1000


class Proof(Struct):
    """The chain and the dice of an export."""

    entries: int = 0
    rolls: int = 0
    table: str = ""
    key: str = ""
    # The last entry's.
    seq: int = 0
    hash: str = ""
    # In the order of the entries that they name.
    problems: list[Problem] = []


def check_log(
    file: IO[bytes],
    receipts: Iterable[Json] = (),
    each: Callable[[Json, Checked], None] | None = None,
) -> Proof:
    """`receipts` were kept from before. `each` is called with every entry, once it is checked."""
    checker, proof = Checker(), Proof()
    found: dict[str, list[Problem]] = {}

    def note(problems: list[Problem]) -> None:
        for problem in problems:
            if len(listed := found.setdefault(problem.verdict, [])) < PROBLEMS_LISTED:
                listed.append(problem)

    try:
        for record in read_log(file):
            if "receipt" in record:
                note(checker.receipt(record))
                continue
            proof.entries += 1
            checked = checker.entry(record)
            if checked.roll:
                proof.rolls += 1
            if each:
                each(record, checked)
            if checked.problems:
                note(checked.problems)
    except Refusal as refusal:
        newer = refusal.code == "upgrade"
        seq, kind = (checker.seq, "upgrade") if newer else (checker.seq + 1, "unreadable")
        note([Problem(seq, kind, refusal.message)])
    else:
        note(checker.finish())
        for receipt in receipts:
            note(checker.receipt(receipt))
    proof.table, proof.key = checker.table, checker.key
    proof.seq, proof.hash = checker.seq, checker.hash
    problems = (problem for listed in found.values() for problem in listed)
    proof.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.seq)
    return proof
