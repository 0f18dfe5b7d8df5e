"""Saving a file whole, or not at all."""

import os
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path

from rollbook_protocol.refusal import Refusal


async def save(path: Path, content: bytes | AsyncGenerator[bytes, None]) -> None:
    # A device or a pipe is written to, not replaced.
    in_place = path.exists() and not path.is_file()
    whole = path if in_place else path.resolve()
    unfinished = whole if in_place else whole.with_name(f".rollbook-{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            if isinstance(content, bytes):
                file.write(content)
            else:
                async with aclosing(content):
                    async for piece in content:
                        file.write(piece)
        if not in_place:
            unfinished.replace(whole)
    except OSError as error:
        raise Refusal("bad_file", f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not in_place:
            with suppress(OSError):
                unfinished.unlink()
