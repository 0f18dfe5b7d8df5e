"""Seeded dice that anyone can recompute. docs/log-format.md gives the recipe."""

import hmac
import struct
from hashlib import sha256

from rollbook_protocol.canon import canon

NO_WITNESS = bytes(32)
_WORDS = struct.Struct(">8I")


def secret(seed: bytes, seat: str, n: int) -> bytes:
    return hmac.digest(seed, f"rollbook/1/secret/{seat}/{n}".encode(), "sha256")


def commitment(seed: bytes, seat: str, n: int) -> str:
    return sha256(secret(seed, seat, n)).hexdigest()


class SeededDice:
    """The dice of one command, in order."""

    def __init__(self, secret: bytes, command: object, witness: bytes = NO_WITNESS) -> None:
        self.secret = secret
        self._prefix = b"rollbook/1/dice" + sha256(canon(command)).digest() + witness
        self._block = 0
        self._words: list[int] = []

    def draw(self, sides: int) -> int:
        """A face from 1 to `sides`, which is at most 2**32."""
        # Words at or above this would favour the low faces.
        fair_below = 2**32 - 2**32 % sides
        while True:
            if not self._words:
                block = hmac.digest(self.secret, self._prefix + self._block.to_bytes(4), "sha256")
                self._words = list(reversed(_WORDS.unpack(block)))
                self._block += 1
            word = self._words.pop()
            if word < fair_below:
                return word % sides + 1
