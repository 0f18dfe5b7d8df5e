"""/reveal: opening a hidden roll to everyone."""

from collections.abc import Mapping

from rollbook_protocol.entries import read_entry, stored_parts
from rollbook_protocol.events import PartRevealed, RollDeclared, Rolled, SecretOpened
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State
from rollbook_server.table.decide import table_words
from rollbook_server.table.moves import split_verb
from rollbook_server.table.talk import entry_number


def to_recall(state: State, text: str) -> range:
    """The stored entries that the dealer needs for this line. A witnessed roll has two."""
    name, rest = split_verb(text)
    if name != "reveal":
        return range(0)
    seq = entry_number(state, table_words(name, rest))
    return range(max(1, seq - 1), min(state.seq, seq + 1) + 1)


def revealed(state: State, text: str, recalled: Mapping[int, bytes]) -> list[PartRevealed]:
    seq = entry_number(state, table_words("reveal", split_verb(text)[1]))
    if seq < state.seq and any(
        isinstance(e, RollDeclared) for e in read_entry(recalled[seq]).events
    ):
        seq += 1
    part = read_entry(recalled[seq]).parts[0]
    events = part.events or ()
    if part.to == "all" or not any(isinstance(event, Rolled) for event in events):
        raise Refusal("not_hidden", f"Entry {seq} is no hidden roll.")
    declared = [e.declared for e in events if isinstance(e, SecretOpened) and e.declared]
    return [PartRevealed(at, 0, stored_parts(recalled[at])[0]) for at in (*declared, seq)]
