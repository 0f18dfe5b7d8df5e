"""Where a seat types: the input line, its history, and the menu above it."""

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.message import Message
from textual.widgets import Input, OptionList, Static

from rollbook_client.narration import harmless, text
from rollbook_client.terminal.completion import Completer, Completion
from rollbook_client.terminal.menu import Form, in_order, label
from rollbook_protocol.actions import Action

_IDLE = "Tab: pick an action · type / for commands, or just chat · ↑ history · Ctrl+Q: leave"
_PICKING = "↑ ↓ move · Enter: take it · Esc: back"
_FILLING = "← → change · ↑ ↓ move · Enter: send · or type more, such as mod -1 · Esc: back"


class Entered(Message):
    """A line to send. `turn` is that of the action that it takes."""

    def __init__(self, line: str, turn: str = "") -> None:
        super().__init__()
        self.line, self.turn = line, turn


class _Line(Input):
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


class _Menu(OptionList, can_focus=False):
    pass


class Desk(VerticalGroup):
    DEFAULT_CSS = """
    Desk _Menu { height: auto; max-height: 6; border: none; padding: 0 1; background: $surface;
                 scrollbar-size-vertical: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    Desk _Menu > .option-list--option-highlighted { background: $primary 70%; color: $text; }
    Desk _Line, Desk _Line:focus { height: 1; border: none; padding: 0 1; background: $panel; }
    """
    BINDINGS = [
        Binding("tab", "tab(1)", priority=True),
        Binding("shift+tab", "tab(-1)", priority=True),
        Binding("down", "arrow(1)", priority=True),
        Binding("up", "arrow(-1)", priority=True),
        Binding("right", "change(1)", priority=True),
        Binding("left", "change(-1)", priority=True),
        Binding("enter", "enter", priority=True),
        Binding("escape", "back", priority=True),
    ]

    def __init__(self, completer: Completer, keys: Static) -> None:
        super().__init__()
        self.line = _Line(placeholder="Type a message or a /command", select_on_focus=False)
        self.menu = _Menu()
        self._keys = keys
        self._completer = completer
        self._offers: list[Action] | list[Completion] = []
        self._form: Form | None = None
        # The line as the desk last wrote it: any other value was typed.
        self._written = ""
        self._history: list[str] = []
        self._recalled = 0

    def compose(self) -> ComposeResult:
        yield self.menu
        yield self.line

    def on_mount(self) -> None:
        self.line.cursor_blink = False
        self.line.focus()
        self._offer()

    def know(self, completer: Completer) -> None:
        changed = (completer.actions, completer.game) != (
            self._completer.actions,
            self._completer.game,
        )
        self._completer = completer
        if self._form and self._form.action not in completer.actions:
            self._form = self._form_like(self._form)
            self.write(self._form.line if self._form else "")
        elif changed and not self.line.value:
            picked = self._picked()
            self._offer()
            if isinstance(picked, Action) and picked in self._offers:
                self.menu.highlighted = in_order(completer.actions).index(picked)

    def write(self, line: str) -> None:
        self._set(line)
        self._offer()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keys that have no work here go on to the input line, or to the app."""
        if action == "back":
            return bool(self.line.value) or self.menu.highlighted is not None
        return action != "change" or self._form is not None

    def action_tab(self, step: int) -> None:
        self._notice_typing()
        if count := self.menu.option_count:
            at = self.menu.highlighted
            self.menu.highlighted = (min(step, 0) if at is None else at + step) % count
            if isinstance(picked := self._picked(), Completion):
                (self.write if count == 1 else self._set)(picked.line)
            self._show_keys()

    def action_arrow(self, step: int) -> None:
        self._notice_typing()
        if self.menu.highlighted is not None or (step > 0 and not self._recalled):
            self.action_tab(step)
        elif 0 <= self._recalled - step <= len(self._history):
            self._recalled -= step
            self.write(self._history[-self._recalled] if self._recalled else "")

    def action_change(self, step: int) -> None:
        self._notice_typing()
        if self._form:
            self._form.turn_over(self.menu.highlighted or 0, step)
            self.write(self._form.line)

    def action_enter(self) -> None:
        self._notice_typing()
        if isinstance(picked := self._picked(), Action):
            form = Form(picked)
            # Ending a fight or adding foes deserves a look at the line first.
            if form.open or picked.kind == "table":
                self._form = form if form.open else None
                self.write(form.line)
            else:
                self._send(form.line, picked.turn)
        elif line := self.line.value.strip():
            self._send(line, self._form.action.turn if self._form else "")

    def action_back(self) -> None:
        self._form, self._recalled = None, 0
        self.write("")

    @on(Input.Changed)
    def _notice_typing(self) -> None:
        typed = self.line.value
        if typed != self._written:
            # What is typed after a form's line is a new word.
            more = typed.removeprefix(self._written) if self._form else typed
            if more != typed and not more.startswith(" "):
                self._set(f"{self._written} {more}")
            self._form, self._written = None, self.line.value
            self._offer()

    @on(OptionList.OptionSelected)
    def _clicked(self) -> None:
        if self._form:
            self.action_change(1)
        elif isinstance(picked := self._picked(), Completion):
            self.write(picked.line)
        else:
            self.action_enter()

    def _send(self, line: str, turn: str) -> None:
        if self._history[-1:] != [line]:
            self._history.append(line)
        self.action_back()
        self.post_message(Entered(line, turn))

    def _set(self, line: str) -> None:
        self.line.value = self._written = harmless(line)
        self.line.cursor_position = len(self._written)

    def _picked(self) -> Action | Completion | None:
        at = self.menu.highlighted
        return None if at is None or self._form else self._offers[at]

    def _form_like(self, old: Form) -> Form | None:
        """The same action with new options, as when a foe falls while a player is choosing."""
        for action in self._completer.actions:
            if (action.line, action.turn) == (old.action.line, old.action.turn):
                form = Form(action)
                form.keep_picks_of(old)
                return form if form.open else None
        return None

    def _offer(self) -> None:
        completer, at = self._completer, self.menu.highlighted
        rows: list[Text]
        if self._form:
            rows = self._form.rows(self.size.width)
        elif self.line.value:
            self._offers = completer.complete(self.line.value)
            rows = [text(c.label.ljust(12)) + text(f" {c.hint}", "dim") for c in self._offers]
        else:
            self._offers = in_order(completer.actions)
            rows = [label(action, completer.state.board) for action in self._offers]
        was_form = self.menu.has_class("form")
        self.menu.set_options(rows).set_class(self._form is not None, "form")
        self.menu.highlighted = None if not self._form else at if was_form else 0
        self.menu.display = bool(rows)
        self._show_keys()

    def _show_keys(self) -> None:
        usage = self._completer.usage_of(self.line.value)
        if self._form:
            hint = _FILLING
        elif usage:
            hint = f"{usage.usage}  {usage.help}"
        elif self.line.value.startswith("/"):
            hint = "Tab: complete"
        else:
            hint = _IDLE if self.menu.highlighted is None else _PICKING
        self._keys.update(text(hint))
