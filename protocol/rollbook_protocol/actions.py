"""What a seat may do, as data: clients draw their buttons and completions from it."""

from typing import Any, Literal

from rollbook_protocol.board import Option, Value


class Choice(Value, frozen=True):
    """One blank of an action."""

    label: str
    options: tuple[Option, ...]
    # The option that holds unless the player picks another. None: they must pick.
    default: int | None = None


class Action(Value, frozen=True):
    """To take it, send `line` and the `text` of one option for each choice, joined by spaces."""

    # English. In a prompt's, {who} is the combatant and {target} is `target`.
    label: str
    line: str
    # "turn" and "prompt" are what play is waiting for. "table" is the GM's housekeeping.
    kind: Literal["turn", "prompt", "free", "table"] = "free"
    combatant: str = ""
    target: str = ""
    choices: tuple[Choice, ...] = ()
    # Goes into the command, so that a second tap is refused.
    turn: str = ""


class Usage(Value, frozen=True):
    """A verb, for help and completion."""

    name: str
    usage: str
    help: str
    gm_only: bool = False


class HouseRule(Value, frozen=True):
    """A named switch. The first option is the default."""

    name: str
    help: str
    options: tuple[str, ...]


class Game(Value, frozen=True):
    """A rule set, as clients know it."""

    name: str
    title: str
    verbs: tuple[Usage, ...]
    house_rules: tuple[HouseRule, ...]
    # The first is the default.
    presets: dict[str, dict[str, str]]
    examples: tuple[str, ...]
    # A sheet with every field, from which a form is drawn.
    blank_sheet: dict[str, Any]
    # Language, then English, gives the translation of labels, terms and notes.
    words: dict[str, dict[str, str]]
    # For the form, by a field's key: the values that it may take, and a line of help.
    sheet_options: dict[str, tuple[str, ...]] = {}
    sheet_hints: dict[str, str] = {}
