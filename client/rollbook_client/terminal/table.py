"""The terminal table."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from rollbook_client import updates as u
from rollbook_client.api import Server
from rollbook_client.client import Client
from rollbook_client.errands import LEAVING, perform
from rollbook_client.narration import text
from rollbook_client.terminal.completion import Completer
from rollbook_client.terminal.desk import Desk
from rollbook_client.terminal.frame import Frame
from rollbook_client.terminal.line import Entered
from rollbook_client.terminal.log import LogView
from rollbook_client.typed import verb_of
from rollbook_client.witnessing import ELSEWHERE
from rollbook_protocol.actions import Game
from rollbook_protocol.entries import read_entry
from rollbook_protocol.proof import check_alone
from rollbook_protocol.refusal import Refusal

PAGE = 200


async def play(client: Client, greeting: Sequence[str] = (), farewell: str = "") -> None:
    """Sit down with a client that has not yet connected. Raises Refusal if the seat is lost.

    `greeting` is shown at the start, and `farewell` when the table closes.
    """
    app = TableApp(client, greeting, farewell)
    async with client:
        await app.run_async()
        if client.ended:
            raise client.ended
    if app.unanswered:
        message = f"You left before {app.unanswered} of your lines had an answer."
        raise Refusal("unanswered", f"{message} Look at the log before you type them again.")
    if app.return_code:
        raise Refusal("terminal_failed", "The terminal table has stopped. Your seat is kept.")


class TableApp(Frame):
    CSS = (
        Frame.CSS
        + """
    #alarm, #card { height: auto; max-height: 10; padding: 0 1; display: none; }
    #alarm { background: $error; color: $text; }
    #card { background: $primary 30%; }
    """
    )
    BINDINGS = [
        Binding("pageup", "page(-1)", priority=True),
        Binding("pagedown", "page(1)", priority=True),
        Binding("escape", "put_away"),
        Binding("ctrl+c", "copy_or_quit", priority=True),
    ]

    def __init__(self, client: Client, greeting: Sequence[str] = (), farewell: str = "") -> None:
        super().__init__()
        self._client, self._greeting, self._farewell = client, greeting, farewell
        # Taken now, so that the entries of the first welcome are in it.
        self._updates = client.updates()
        self._lines: asyncio.Queue[Entered] = asyncio.Queue()
        self.unanswered = 0
        self._game: Game | None = None
        self._paging = self._stale = False
        self.alarm = Static(id="alarm")
        self.card = Static(id="card")
        self.desk = Desk(self._completer(), self.keys)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield from (self.alarm, self.card, self.desk, self.keys)

    def on_mount(self) -> None:
        self._show_card(self._greeting)
        self.run_worker(self._follow())
        self.run_worker(self._send_lines())

    def action_page(self, direction: int) -> None:
        self.story.scroll_relative(y=direction * (self.story.size.height - 1), animate=False)
        if direction < 0 and self.story.scroll_y == 0:
            self._page_back()

    def action_put_away(self) -> None:
        self.alarm.display = self.card.display = False
        self.story.follow()

    def action_copy_or_quit(self) -> None:
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
            self.screen.clear_selection()
        elif self.desk.line.value:
            self.desk.clear()
        else:
            self.exit()

    @on(Entered)
    def _entered(self, entered: Entered) -> None:
        if verb_of(entered.line) in LEAVING and not self._client.connected:
            self.exit()
        else:
            self.card.display = False
            self.story.follow()
            self._lines.put_nowait(entered)
            self.unanswered += 1
            self._changed()

    async def _send_lines(self) -> None:
        while True:
            entered = await self._lines.get()
            if verb_of(entered.line) in LEAVING:
                self.exit()
            else:
                await self._send(entered.line, entered.turn)
            self.unanswered -= 1

    async def _send(self, line: str, turn: str) -> None:
        client = self._client
        try:
            result = await (client.send(line, turn=turn) if turn else perform(client, line))
        except Refusal as refusal:
            why = [text(row, "red") for row in refusal.message.split("\n")]
            self.story.remark([text(f"✗ {line}", "bold red"), *why])
            if refusal.retry and not self.desk.line.value:
                self.desk.write(refusal.retry)
        else:
            # A link needs the screen's whole width, or it cannot be copied in one piece.
            if f"/t/{client.link.table}" in result.text:
                self._show_card(result.text.splitlines())
            else:
                self.story.remark(text(row, "cyan") for row in result.text.splitlines())

    async def _follow(self) -> None:
        client = self._client
        async for update in self._updates:
            match update:
                case u.Logged():
                    self.story.add(update, client.state)
                case u.Connected():
                    if update.fresh:
                        self.story.clear()
                    if self._game is None:
                        self.run_worker(self._learn_game())
                case u.Alarm():
                    self.story.remark([text(f"ALARM: {update.message}", "bold red")])
                    how = "Type /shared if so; " * (ELSEWHERE in update.message) + "Esc hides this."
                    self.alarm.update(text(f"ALARM: {update.message} {how}", "bold"))
                    self.alarm.display = True
                case u.Notice():
                    self.story.remark([text(update.message, "yellow")])
            self._changed()
        self.exit()

    async def _learn_game(self) -> None:
        # Without it there is less to complete, and it is tried again on the next connection.
        with suppress(Refusal):
            games = await Server(self._client.link.server).games()
            self._game = next((g for g in games if g.name == self._client.state.rules), None)
            self._changed()

    @on(LogView.AtTop)
    def _page_back(self) -> None:
        if self.story.first_seq > 1 and not self._paging:
            self._paging = True
            self.run_worker(self._fetch_before(self.story.first_seq))

    async def _fetch_before(self, seq: int) -> None:
        after, state = max(0, seq - 1 - PAGE), self._client.state
        try:
            entries = await self._client.table.entries(after, seq - 1 - after)
            checks = check_alone(entries, state)
            earlier = [
                u.Logged.checked(read_entry(entry), checked, past=True)
                for entry, checked in zip(entries, checks, strict=True)
            ]
            if self.story.first_seq == seq:
                self.story.add_earlier(earlier, state)
            for problem in (problem for checked in checks for problem in checked.problems):
                self.story.remark([text(f"ALARM: #{problem.seq}: {problem.message}", "bold red")])
        except Refusal as refusal:
            self.story.remark([text(refusal.message, "red")])
        finally:
            self._paging = False

    def _completer(self) -> Completer:
        client = self._client
        return Completer(self._game, client.state, client.seat, client.actions)

    def _show_card(self, lines: Sequence[str]) -> None:
        self.card.update(Text("\n").join(map(text, lines)))
        self.card.display = bool(lines)

    def _changed(self) -> None:
        if not self._stale:
            self._stale = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._stale = False
        client, state = self._client, self._client.state
        self.heading.update(text(state.name, "bold") + text(f" · {self._company()}"))
        self.heading.set_class(not client.connected, "offline")
        self.show_board(state)
        awaited = any(action.kind in ("turn", "prompt") for action in client.actions)
        self.waiting_for.set_class(awaited, "mine")
        self.desk.know(self._completer())
        if state.closed and self._farewell:
            self._show_card([self._farewell])

    def _company(self) -> str:
        client = self._client
        if not client.connected:
            kept = f" · {self.unanswered} to send" if self.unanswered else ""
            return f"OFFLINE, reconnecting{kept}"
        others = [s for s in client.state.seats.values() if not s.removed and s != client.seat]
        here = ", ".join(seat.name for seat in others if seat.id in client.online)
        away = ", ".join(seat.name for seat in others if seat.id not in client.online)
        alarms = len(client.alarms)
        parts = [
            f"seat: {client.seat.name}" if client.seat.id else "watching",
            alarms and f"ALARMS: {alarms}",
            here and f"online: {here}",
            away and f"away: {away}",
        ]
        return " · ".join(str(part) for part in parts if part)
