"""Where a seat types: the input line, its history, and the menu above it."""

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, OptionList, Static

from rollbook_client.narration import harmless, text
from rollbook_client.terminal.completion import Completer, Completion
from rollbook_client.terminal.line import Entered, InputLine
from rollbook_client.terminal.menu import Form, in_order, label
from rollbook_protocol.actions import Action

_IDLE = "Tab: pick an action · /help · ↑ history · PgUp: earlier · Ctrl+Q: leave"
_PICKING = "↑ ↓ move · Enter: take it · Esc: back"
_FILLING = "← → change · ↑ ↓ move · Enter: send · or type on, as in mod -1 · Esc: back"


class _Menu(OptionList, can_focus=False):
    pass


class Desk(VerticalGroup):
    DEFAULT_CSS = """
    Desk _Menu { height: 4; border: none; padding: 0 1; background: $surface;
                 scrollbar-size-vertical: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    Desk _Menu.form { height: auto; min-height: 4; max-height: 8; }
    Desk _Menu > .option-list--option-highlighted { background: $primary 70%; color: $text; }
    InputLine, InputLine:focus { height: 1; border: none; padding: 0 1; background: $panel; }
    """

    def __init__(self, completer: Completer, keys: Static) -> None:
        super().__init__()
        self.line = InputLine(self._press)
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
        elif changed and not isinstance(picked := self._picked(), Completion):
            self._offer()
            if isinstance(picked, Action) and picked in self._offers:
                self.menu.highlighted = in_order(completer.actions).index(picked)

    def write(self, line: str) -> None:
        self._set(line)
        self._offer()

    def clear(self) -> None:
        self._form, self._recalled = None, 0
        self.write("")

    def _press(self, key: str) -> bool:
        self._notice_typing()
        match key:
            case "tab" | "shift+tab":
                self._move(1 if key == "tab" else -1)
            case "down" | "up":
                self._arrow(1 if key == "down" else -1)
            case "right" | "left" if self._form:
                self._change(self._form, 1 if key == "right" else -1)
            case "enter":
                self._enter()
            case "escape" if self.line.value or self.menu.highlighted is not None:
                self.clear()
            case _:
                return False
        return True

    def _move(self, step: int) -> None:
        if count := self.menu.option_count:
            at = self.menu.highlighted
            self.menu.highlighted = (min(step, 0) if at is None else at + step) % count
            if isinstance(picked := self._picked(), Completion):
                (self.write if count == 1 else self._set)(picked.line)
            self._show_keys()

    def _arrow(self, step: int) -> None:
        if self.menu.highlighted is not None or (step > 0 and not self._recalled):
            self._move(step)
        elif 0 <= self._recalled - step <= len(self._history):
            self._recalled -= step
            self.write(self._history[-self._recalled] if self._recalled else "")

    def _change(self, form: Form, step: int) -> None:
        form.turn_over(self.menu.highlighted or 0, step)
        self.write(form.line)

    def _enter(self) -> None:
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
            self._change(self._form, 1)
        elif isinstance(picked := self._picked(), Completion):
            self.write(picked.line)
        else:
            self._enter()

    def _send(self, line: str, turn: str) -> None:
        if self._history[-1:] != [line]:
            self._history.append(line)
        self.clear()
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
        # It keeps its place when it is empty, so that the log does not jump at each key.
        self.menu.display = bool(rows or completer.actions)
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
