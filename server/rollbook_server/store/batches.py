"""Group commit: what arrives while one batch is being written makes up the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from .contract import StoreError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batches(Generic[Item, Result]):
    """`write` gives each item its result or its own error. If it raises, the batch fails."""

    def __init__(
        self, write: Callable[[list[Item]], Awaitable[Sequence[Result | StoreError]]], most: int
    ) -> None:
        self._write = write
        self._most = most
        self._loop = asyncio.get_running_loop()
        self._items: list[Item] = []
        self._answers: list[asyncio.Future[Result]] = []
        self._writer: asyncio.Task[None] | None = None

    def add(self, item: Item) -> asyncio.Future[Result]:
        answer: asyncio.Future[Result] = self._loop.create_future()
        self._items.append(item)
        self._answers.append(answer)
        if self._writer is None:
            self._writer = self._loop.create_task(self._write_all())
        return answer

    async def drain(self) -> None:
        if self._writer:
            await asyncio.shield(self._writer)

    async def _write_all(self) -> None:
        while self._items:
            items, self._items = self._items[: self._most], self._items[self._most :]
            answers, self._answers = self._answers[: self._most], self._answers[self._most :]
            results: Sequence[Result | Exception]
            try:
                results = await self._write(items)
            except StoreError as error:
                # The queue would wait out the same fault, batch after batch.
                answers += self._answers
                self._items, self._answers = [], []
                results = [StoreError(*error.args) for _ in answers]
            except Exception as error:
                results = [error] * len(answers)
            for answer, result in zip(answers, results, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)
        self._writer = None
