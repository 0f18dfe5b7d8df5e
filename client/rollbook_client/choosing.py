"""From one of the server's actions to the line that takes it."""

from collections.abc import Sequence

from rollbook_protocol.actions import Action


def line_for(action: Action, picks: Sequence[int] = ()) -> str:
    """`picks` index each choice's options. The rest keep their default, or else their first."""
    words = [action.line]
    for at, choice in enumerate(action.choices):
        words.append(choice.options[picks[at] if at < len(picks) else choice.default or 0].text)
    return " ".join(filter(None, words))
