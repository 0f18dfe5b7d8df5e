"""The one way that Rollbook says no."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Input that was turned down. `code` is stable; `message` says what to do.

    `retry` is a line that would be accepted instead, for a client to offer.
    """

    def __init__(self, code: str, message: str, retry: str = "") -> None:
        super().__init__(code, message, retry)
        self.retry = retry
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a refusal, or nothing where no known word is close."""
    close = get_close_matches(word[:80].lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
