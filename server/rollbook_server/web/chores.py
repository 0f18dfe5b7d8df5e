"""Work that runs in the background."""

import asyncio
import logging
from collections.abc import Coroutine, Generator
from types import coroutine
from typing import Any

from rollbook_server.store import StoreError

log = logging.getLogger("rollbook")


class Chores:
    """Holds on to tasks until they end, and logs those that fail."""

    def __init__(self) -> None:
        self._tasks: dict[asyncio.Task[None], None] = {}

    def __bool__(self) -> bool:
        return bool(self._tasks)

    def start(self, work: Coroutine[object, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks[task] = None
        task.add_done_callback(self._ended)
        return task

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        if not task.cancelled() and (error := task.exception()):
            log_failure(error)


def log_failure(error: BaseException) -> None:
    if isinstance(error, StoreError):
        log.warning("The store failed: %s", error)
    else:
        log.error("Unexpected %s", type(error).__name__, exc_info=error)


def start_now(work: Coroutine[Any, Any, None]) -> asyncio.Task[None] | None:
    """Run `work` until it has to wait, and only then make a task of it.

    A frame nearly always goes out at once, and a task for each cost a tenth of a command's time.
    Python 3.12 has this built in, as eager tasks.
    """
    try:
        waiting_for = work.send(None)
    except StopIteration:
        return None

    @coroutine
    def rest() -> Generator[Any, Any, None]:
        try:
            yield waiting_for
        except BaseException:
            work.close()
            raise
        yield from work.__await__()

    async def finish() -> None:
        await rest()

    return asyncio.create_task(finish())
