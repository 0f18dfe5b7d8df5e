"""The input line."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widgets import Input

from rollbook_client.narration import harmless

_EDITS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class Entered(Message):
    """A line to send. `turn` is that of the action that it takes."""

    def __init__(self, line: str, turn: str = "") -> None:
        super().__init__()
        self.line, self.turn = line, turn


class InputLine(Input):
    """`press` is offered each key first, and says whether it had a use for it."""

    def __init__(self, press: Callable[[str], bool]) -> None:
        super().__init__(placeholder="Type a message or a /command", select_on_focus=False)
        self.cursor_blink = False
        self._press = press

    async def on_key(self, event: events.Key) -> None:
        # Bindings run out of step with typing, which garbles keys that come in a burst.
        used = self._press(event.key)
        if not used and event.key in _EDITS:
            await self.run_action(_EDITS[event.key])
        if used or event.key in _EDITS:
            event.prevent_default()
            event.stop()

    def _on_paste(self, event: events.Paste) -> None:
        """A pasted script is sent line by line. Other text becomes one line."""
        event.prevent_default()
        event.stop()
        lines = [line.strip() for line in event.text.splitlines() if line.strip()]
        if len(lines) > 1 and not self.value and all(line[0] in "/#" for line in lines):
            for line in (line for line in lines if line[0] == "/"):
                self.post_message(Entered(line))
        else:
            self.replace(harmless(" ".join(lines)), *self.selection)
