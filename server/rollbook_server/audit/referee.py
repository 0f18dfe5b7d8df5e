"""The third verdict: decide each line again, with the dice that the log shows."""

import re

import msgspec

from rollbook_protocol import events as e
from rollbook_protocol.entries import Entry
from rollbook_protocol.messages import Line
from rollbook_protocol.proof import Checked, Roll
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat, State, fold
from rollbook_server.audit.arithmetic import check_arithmetic
from rollbook_server.audit.comparing import LoggedDice, Misruled, addressed, compare
from rollbook_server.audit.glimpse import decide_in_part
from rollbook_server.audit.report import Listings
from rollbook_server.audit.unasked import check_sealed_line, check_unasked
from rollbook_server.rules import rule_set
from rollbook_server.table import Book, decide, enter, to_recall
from rollbook_server.table.moves import check_gm, split_verb

# Chat and these do not depend on the board, so any copy can decide them.
_ABOUT_THE_LOG = (None, "dispute", "ruling", "reveal", "close")
_ON_THE_WHOLE_BOARD = ("undo", "amend", "kick")


class Referee:
    """Follows the board as the log has it, so that one wrong entry does not condemn the rest."""

    def __init__(self, unchecked: Listings) -> None:
        self.decided = 0
        self.stopped = False
        self._unchecked = unchecked
        self._book = Book()
        self._version = ""
        # No part has been sealed yet, so the board is the GM's.
        self._whole = True
        # The line and the seat of the roll that waits for its witness.
        self._declared: tuple[dict[str, str], str] | None = None

    @property
    def state(self) -> State:
        return self._book.state

    def stop(self, seq: int, why: str) -> None:
        if not self.stopped:
            self.stopped = True
            self._unchecked.add("stopped", seq, why)

    def follow(self, entry: Entry, checked: Checked) -> None:
        """Adds what is wrong with `entry` to `checked`."""
        if self.stopped:
            return
        self._whole = self._whole and not any(part.digest for part in entry.parts)
        try:
            if entry.seq == 1 and not self._find_rules(entry):
                return
            try:
                self._judge(entry)
                _check_witness(self.state, checked.roll)
            except Misruled as wrong:
                checked.fault("rules", str(wrong))
            except Refusal as refusal:
                checked.fault("rules", f"The rules refuse this line: {refusal.message}")
            book = self._book
            self._book = enter(book, entry) if self._whole else Book(fold(book.state, entry))
        except Exception as error:
            # A forged board can hold anything, and rules take their own boards on trust.
            checked.fault("rules", f"The rules cannot follow this entry ({error!r:.200}).")
            self.stop(entry.seq, "The board makes no sense from here on.")

    def _find_rules(self, entry: Entry) -> bool:
        name = fold(State(), entry).rules
        try:
            self._version = f"{name}/{rule_set(name).version}"
        except Refusal:
            why = f'The rules "{name}" are not installed.' if name else "The log names no rules."
            self.stop(1, why)
        return not self.stopped

    def _judge(self, entry: Entry) -> None:
        if not entry.parts or any(part.command is not None for part in entry.parts[1:]):
            raise Misruled("An entry's line is in its first part.")
        first, declared, self._declared = entry.parts[0], self._declared, None
        declares = [event.seat for event in entry.events if isinstance(event, e.RollDeclared)]
        if first.digest:
            check_sealed_line(entry)
            self._leave("sealed_line", entry)
            return
        command = first.command
        if command is None and not first.seat:
            check_unasked(entry)
            return
        if command is None:
            if declared is None or declared[1] != first.seat:
                raise Misruled("No seat sent a line for this, nor declared one.")
            command = declared[0]
        elif declares:
            self._declared = command, first.seat
        seat = self.state.seats.get(first.seat)
        if seat is None or declares not in ([], [seat.id]):
            raise Misruled("The line does not come from a seat at the table, or not the roller's.")
        rules, _, version = first.rules.partition("/")
        if rules != self.state.rules:
            raise Misruled("The entry does not say that the table's rules decided it.")
        if first.rules != self._version:
            # Versions may go down as well as up: a server is upgraded one node at a time.
            if not re.fullmatch(r"[1-9][0-9]*", version):
                raise Misruled("The entry names a version of the rules that cannot exist.")
            self._other_version(entry, seat, command)
        elif self._decide(entry, seat, command):
            self.decided += not declares
        else:
            self._leave("unseen_board", entry)

    def _other_version(self, entry: Entry, seat: Seat, command: dict[str, str]) -> None:
        """No problem, whatever it holds. But a cheat could claim one, so differences are told."""
        version = entry.parts[0].rules[:100]
        self._unchecked.add("other_rules", entry.seq, version)
        try:
            if not self._decide(entry, seat, command):
                check_arithmetic(self.state, entry)
        except Exception as difference:
            self._unchecked.add("other_result", entry.seq, f"{version}: {difference}")

    def _rehearse(self, entry: Entry, seat: Seat, line: Line) -> None:
        compare(addressed(entry.parts), [])
        dice = LoggedDice(entry.parts[0])
        if self._whole and decide(self._book, seat, line, dice.draw) and not dice.drawn:
            raise Misruled("A roll is declared, but the line rolls nothing.")

    def _decide(self, entry: Entry, seat: Seat, command: dict[str, str]) -> bool:
        """False where this copy shows too little."""
        try:
            line = msgspec.convert(command, Line)
        except msgspec.ValidationError as error:
            raise Misruled(f"This is no line that a server accepts: {error}.") from None
        if self._declared:
            self._rehearse(entry, seat, line)
            return True
        verb = split_verb(line.text)[0]
        _check_dealt(self.state, entry, line, verb)
        if self._whole or verb in _ABOUT_THE_LOG:
            parts = decide(self._book, seat, line, LoggedDice(entry.parts[0]).draw)
            compare(addressed(entry.parts), addressed(parts))
            if parts[0].to != entry.parts[0].to:
                raise Misruled("The line is shown to other seats than the rules say.")
            return True
        if seat.removed or self.state.closed:
            raise Misruled("The seat was removed, or the table closed, before this line.")
        if verb in _ON_THE_WHOLE_BOARD:
            check_gm(seat, verb)
            return False
        return decide_in_part(self.state, seat, line, entry)

    def _leave(self, why: str, entry: Entry) -> None:
        self._unchecked.add(why, entry.seq)
        check_arithmetic(self.state, entry)


def _check_witness(state: State, roll: Roll | None) -> None:
    """Another node may still ask a seat that was just removed, but that seat cannot answer."""
    witness = state.seats.get(roll.witness_seat) if roll and not roll.missed else None
    if witness and (witness.removed or witness.role != "player"):
        raise Misruled(f"{witness.name} is named as the witness, but is no seated player.")


def _check_dealt(state: State, entry: Entry, line: Line, verb: str | None) -> None:
    """Only /close shows the seed, and only /reveal a sealed part."""
    events = entry.events
    if any(isinstance(event, e.TableClosed) for event in events) != (verb == "close"):
        raise Misruled("The table closes when the GM says /close, and only then.")
    revealed = [event.seq for event in events if isinstance(event, e.PartRevealed)]
    named = to_recall(state, line.text)
    if bool(revealed) != bool(named) or any(seq not in named for seq in revealed):
        raise Misruled("What is revealed is not what the line asks for.")
