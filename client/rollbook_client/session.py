"""One seat's side of the protocol, with no socket and no clock."""

import secrets

import msgspec

from rollbook_client import updates as u
from rollbook_client.authorship import Authorship
from rollbook_client.ledger import Ledger
from rollbook_client.outbox import Outbox, Random, draft
from rollbook_client.witnessing import Witnessing, Wronged
from rollbook_protocol import messages as m
from rollbook_protocol.actions import Action
from rollbook_protocol.canon import canon
from rollbook_protocol.entries import Entry
from rollbook_protocol.events import LaneAdvanced, RollDeclared
from rollbook_protocol.receipts import Receipt
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import SPECTATOR, State

_FROM_SERVER: msgspec.json.Decoder[m.FromServer] = msgspec.json.Decoder(m.FromServer)


class Session:
    """Whoever drives it opens a socket and sends `hello()`, gives every frame to `receive`,
    sends what `outgoing` returns, and calls `dropped` when the socket ends or `hang_up` is set.

    `shared` says that this link is in use on another device: that one is then the witness, and
    rolls that were not sent from here raise no alarm.
    """

    def __init__(
        self,
        table: str,
        token: str,
        *,
        receipt: Receipt | None = None,
        shared: bool = False,
        random: Random = secrets.token_bytes,
    ) -> None:
        self.seat = SPECTATOR
        self.actions: tuple[Action, ...] = ()
        self.online: tuple[str, ...] = ()
        self.connected = False
        self.hang_up = False
        # The server's last word on this socket, and why no further socket would help.
        self.last_refusal: Refusal | None = None
        self.ended: Refusal | None = None
        self.ledger = Ledger(table, receipt)
        self._table, self._token, self._shared = table, token, shared
        self._outbox = Outbox(random)
        self._authorship = Authorship(self._outbox.unlogged)
        self._witnessing = Witnessing(random)
        self._declaration: Entry | None = None
        self._lost_place = False
        self._raised: set[u.Alarm] = set()
        self._updates: list[u.Update] = []

    @property
    def state(self) -> State:
        return self.ledger.state

    @property
    def unanswered(self) -> int:
        return len(self._outbox)

    @property
    def wake_at(self) -> float | None:
        """When `outgoing` should be called again, though nothing has come."""
        flight = self._outbox.flight
        return flight.due if flight and self.connected else None

    def submit(self, text: str, *, turn: str = "", file: str = "", content: str = "") -> int:
        """Queue a line, and give the ticket that its `Answered` will carry. May raise Refusal."""
        return self._outbox.add(draft(text, turn, file, content))

    def share(self) -> None:
        """Become `shared`. The server learns it from the next hello."""
        self._shared = self.hang_up = True

    def hello(self) -> str:
        self.hang_up, self.last_refusal = False, None
        held = State() if self._lost_place else self.state
        hash, receipt = held.hash if held.seq else "", self.ledger.receipt
        hello = m.Hello(
            m.PROTOCOL, self._table, self._token, held.seq, hash, receipt, not self._shared
        )
        return canon(hello).decode()

    def outgoing(self, now: float) -> list[str]:
        """The frames to send. `now` is in seconds, from any start."""
        if not self.connected or self.hang_up:
            return []
        witness = None if self._shared else self._witnessing.due(self.state, self.seat.id, now)
        line = self._outbox.due(self._commitment, now)
        return [canon(message).decode() for message in (witness, line) if message]

    def dropped(self) -> list[u.Update]:
        was_connected, self.connected, self.online = self.connected, False, ()
        self._witnessing.dropped()
        if self._outbox.flight:
            self._outbox.flight.due = float("-inf")
        return [u.Disconnected()] if was_connected else []

    def receive(self, frame: str | bytes, now: float) -> list[u.Update]:
        if self.hang_up:
            return []
        try:
            self._handle(_FROM_SERVER.decode(frame), now)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            message = f"The server sent what this client cannot read ({error}). Upgrade Rollbook."
            self.hang_up, self.ended = True, Refusal("upgrade", message)
        except Refusal as refusal:
            # Start from a snapshot once. If that cannot be followed either, nothing can.
            self.hang_up = True
            if self._lost_place or refusal.code == "upgrade":
                self.ended = refusal
            elif not self.ledger.found:
                self._raise(u.Alarm("malformed", self.state.seq + 1, refusal.message))
            self._lost_place = True
        self._raise(*self.ledger.found)
        self.ledger.found.clear()
        updates, self._updates = self._updates, []
        return updates

    @property
    def _commitment(self) -> str:
        lane = self.state.lanes.get(self.seat.id)
        return lane.commitment if lane else ""

    def _handle(self, message: m.FromServer, now: float) -> None:
        flight = self._outbox.flight
        awaited = flight.line.id if flight else None
        match message:
            case m.Welcome():
                self._witnessing.welcomed(now)
                self._welcome(message)
            case m.Pushed():
                self._pushed(message, now)
            case m.Done() if message.id == awaited:
                self._claim(self.ledger.retold(message.entries), message.seq, message.text)
            case m.Refused() if message.id == awaited:
                if refusal := self._outbox.refused(message, self._commitment, now):
                    self._updates.append(u.Answered(self._outbox.land(), refusal))
            case m.Refused() if not message.id:
                self.last_refusal = Refusal(message.code, message.message)
            case m.Presence():
                self.online = message.online
                self._updates.append(u.Changed())

    def _welcome(self, welcome: m.Welcome) -> None:
        if welcome.protocol != m.PROTOCOL:
            message = f"The server speaks protocol {welcome.protocol}. Upgrade Rollbook."
            raise Refusal("upgrade", message)
        held, commitment = self.state.seq, self._commitment
        again = not held or self._lost_place or welcome.differs
        fresh = again or welcome.state is not None
        self.seat, self.actions, self.online = welcome.seat, welcome.actions, welcome.online
        self.connected = True
        self._updates.append(u.Connected(fresh))
        if fresh:
            self._declaration = None
        if welcome.differs:
            self._authorship.forget()
            self._witnessing.forget()
        if welcome.state is not None:
            for past in self.ledger.snapshot(welcome, welcome.state):
                self._follow(past, commitment, news=0 < held < past.entry.seq)
        else:
            if again:
                self.ledger.start_again(welcome.seat.id)
            for raw in welcome.entries:
                commitment = self._commitment
                if logged := self.ledger.entry(raw):
                    self._follow(logged, commitment, news=0 < held < logged.entry.seq)
        self.ledger.resumed(welcome)
        self._lost_place = False

    def _pushed(self, pushed: m.Pushed, now: float) -> None:
        before, commitment, declaration = self.state, self._commitment, self._declaration
        if pushed.actions is not None:
            self.actions = pushed.actions
        if logged := self.ledger.entry(pushed.entry):
            self._follow(logged, commitment, news=True)
            if self._outbox.flight and self._outbox.flight.line.id == pushed.ack:
                self._claim(_command(declaration, logged.entry))
            if not self._shared:
                self._updates += self._witnessing.pushed(before, logged.entry, self.seat, now)
        self.ledger.signed(pushed.receipt)

    def _follow(self, logged: u.Logged, commitment: str, news: bool) -> None:
        """`news` is false for what was logged before this client first came."""
        self._updates.append(logged)
        entry, seat = logged.entry, self.seat.id
        entries = _command(self._declaration, entry)
        declared = next((e for e in entry.events if isinstance(e, RollDeclared)), None)
        self._declaration = entry if declared else None
        if declared and declared.witness_seat == seat:
            self._raise(*self._witnessing.asked(declared, entry))
        if declared or not news or not seat:
            return
        line, alarms = self._authorship.check(entries, seat, commitment)
        self._raise(*(a for a in alarms if not (self._shared and a.kind == "impersonated")))
        for found in [] if self._shared else self._witnessing.check(entries, seat):
            if isinstance(found, Wronged):
                self._raise(found.alarm)
                self.submit(f"/dispute {found.alarm.seq} {found.why}")
            else:
                self._updates.append(found)
        if line and self._outbox.flight and self._outbox.flight.line.id == line.id:
            self._updates.append(u.Answered(self._outbox.land(), u.Result(entry.seq, entries)))

    def _claim(self, entries: tuple[Entry, ...], seq: int = 0, text: str = "") -> None:
        """End the flight on the server's word, where the log had not shown its line."""
        assert self._outbox.flight is not None
        line = self._outbox.flight.line
        if entries:
            self._raise(*self._authorship.claimed(entries, self.seat.id, line))
        result = u.Result(entries[-1].seq if entries else seq, entries, text)
        self._updates.append(u.Answered(self._outbox.land(), result))

    def _raise(self, *alarms: u.Alarm) -> None:
        for alarm in alarms:
            if alarm not in self._raised:
                self._raised.add(alarm)
                self._updates.append(alarm)


def _command(declaration: Entry | None, entry: Entry) -> tuple[Entry, ...]:
    """The entries of the command that ends with `entry`."""
    rolls = any(isinstance(event, LaneAdvanced) for event in entry.events)
    return (declaration, entry) if declaration and rolls else (entry,)
