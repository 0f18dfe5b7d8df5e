"""One connected client."""

from typing import Protocol

import msgspec

from rollbook_protocol.actions import Action
from rollbook_protocol.messages import CLOSE_FOR_GOOD, FromServer, Refused
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import SPECTATOR

CLOSE_TRY_AGAIN = 1013

_encode = msgspec.json.Encoder().encode


def frame(message: FromServer) -> bytes:
    return _encode(message)


class Wire(Protocol):
    """A socket. Neither call waits or fails, and after a close both do nothing."""

    def send(self, frame: bytes) -> None: ...

    def close(self, code: int) -> None: ...


class Guest:
    __slots__ = ("actions", "can_witness", "closing", "holder", "seat", "stalled", "wire")

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.seat = SPECTATOR
        # Whose token it came with.
        self.holder = ""
        self.can_witness = False
        # It missed a roll that it should have witnessed, and has not been heard from since.
        self.stalled = False
        self.closing = False
        self.actions: tuple[Action, ...] = ()

    def send(self, message: FromServer) -> None:
        self.wire.send(frame(message))

    def refuse(self, refusal: Refusal, id: str = "") -> None:
        self.send(Refused(refusal.code, refusal.message, id, refusal.retry))

    def dismiss(self, refusal: Refusal, code: int = CLOSE_FOR_GOOD) -> None:
        """Say why, then close."""
        self.refuse(refusal)
        self.closing = True
        self.wire.close(code)
