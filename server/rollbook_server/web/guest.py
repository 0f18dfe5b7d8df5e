"""One connected client, and the frames on their way to it."""

import asyncio
from collections.abc import Awaitable
from typing import Protocol

import msgspec

from rollbook_protocol.actions import Action
from rollbook_protocol.messages import CLOSE_FOR_GOOD, FromServer, Refused
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import SPECTATOR
from rollbook_server.web.chores import start_now

# A reader that falls further behind is dropped. It resumes from the store, and delays nobody.
BEHIND_CHARS = 4_000_000
CLOSE_TRY_AGAIN = 1013

_encode = msgspec.json.Encoder().encode


def frame(message: FromServer) -> str:
    return _encode(message).decode()


class Wire(Protocol):
    """A socket. Sending on one that is gone raises OSError or RuntimeError."""

    def send_text(self, data: str) -> Awaitable[None]: ...

    def close(self, code: int) -> Awaitable[None]: ...


class Guest:
    __slots__ = (
        "_behind",
        "_closing",
        "_frames",
        "_wire",
        "_writer",
        "actions",
        "can_witness",
        "holder",
        "seat",
        "stalled",
    )

    def __init__(self, wire: Wire) -> None:
        self.seat = SPECTATOR
        # Whose token it came with.
        self.holder = ""
        self.can_witness = False
        # It missed a roll that it should have witnessed, and has not been heard from since.
        self.stalled = False
        self.actions: tuple[Action, ...] = ()
        self._wire = wire
        self._frames: list[str] | None = None
        self._behind = 0
        self._closing = 0
        self._writer: asyncio.Task[None] | None = None

    @property
    def closing(self) -> bool:
        return bool(self._closing)

    def send(self, text: str) -> None:
        if self._closing:
            return
        if self._frames is None:
            self._frames = [text]
            self._behind = len(text)
            self._writer = start_now(self._write())
        elif self._behind > BEHIND_CHARS:
            self._frames.clear()
            self._closing = CLOSE_TRY_AGAIN
        else:
            self._frames.append(text)
            self._behind += len(text)

    def refuse(self, refusal: Refusal, id: str = "") -> None:
        self.send(frame(Refused(refusal.code, refusal.message, id, refusal.retry)))

    def dismiss(self, refusal: Refusal, code: int = CLOSE_FOR_GOOD) -> None:
        """Say why, then close."""
        self.refuse(refusal)
        if not self._closing:
            self._closing = code
            if self._frames is None:
                self._frames = []
                self._writer = start_now(self._write())

    async def flushed(self) -> None:
        if self._writer:
            await asyncio.wait([self._writer], timeout=2)

    async def _write(self) -> None:
        try:
            while self._frames:
                text = self._frames.pop(0)
                self._behind -= len(text)
                await self._wire.send_text(text)
            if self._closing:
                await self._wire.close(self._closing)
        except (OSError, RuntimeError):
            self._closing = CLOSE_TRY_AGAIN
        finally:
            self._frames = self._writer = None
