"""The demo: the visitor is Spit, and the server plays the Gendo."""

import asyncio
import secrets
from contextlib import suppress

from rollbook_protocol.messages import NewSeat, NewTable
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import GM, State
from rollbook_server.table import actions_for
from rollbook_server.web.host import Host
from rollbook_server.web.seating import take_seat

# A demo's id starts with this. Other ids are hex, so none does by chance.
DEMO = "demo"
DEMO_TABLE = NewTable("Spit against a Gendo", "degenesis", "dry-run", gm_name="Rollbook")
# Long enough to read what just happened.
_PAUSE_S = 0.6


async def set_the_scene(host: Host) -> tuple[str, str]:
    """The visitor's seat and token."""
    seat, token = await take_seat(host, "", NewSeat("Guest"))
    for text in ("/add spit for Guest", "/add gendo", "/fight"):
        await _say(host, text)
    return seat, token


class Sparring:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._awake = False
        host.room.residents.add(GM)

    def wake(self) -> None:
        if not self._awake and _next_line(self._host.state):
            self._awake = True
            self._host.chores.start(self._play())

    async def _play(self) -> None:
        try:
            while True:
                await asyncio.sleep(_PAUSE_S)
                if not (line := _next_line(self._host.state)):
                    return
                # Another node may have been quicker.
                with suppress(Refusal):
                    await _say(self._host, *line)
        finally:
            self._awake = False


def _next_line(state: State) -> tuple[str, str] | None:
    """The line to play, and the turn that it answers."""
    board = state.board
    if state.closed or not state.fights:
        return None
    if board.fight is None:
        return "/close", ""
    if len({c.side for c in board.combatants.values() if c.status == "active"}) < 2:
        return "/fight end", ""
    for action in actions_for(state, state.seats[GM]):
        combatant = board.combatants.get(action.combatant)
        if action.kind in ("prompt", "turn") and not (combatant and combatant.owner):
            picks = [choice.options[choice.default or 0].text for choice in action.choices]
            return " ".join([action.line, *picks]).strip(), action.turn
    return None


async def _say(host: Host, text: str, turn: str = "") -> None:
    command = {
        "type": "line",
        "id": secrets.token_hex(8),
        "text": text,
        "nonce": secrets.token_hex(16),
        "commitment": host.state.lanes[GM].commitment,
        "turn": turn,
    }
    await host.play(host.state.seats[GM], command)
