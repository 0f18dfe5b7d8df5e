"""Where a server hands in its questions: a queue in front of one low-priority process."""

import asyncio
import atexit
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO

import msgspec

from rollbook_protocol.refusal import Refusal
from rollbook_server.odds.questions import Question, Reply

_IDLE_SECONDS = 300
_NICENESS = 10
_log = logging.getLogger(__name__)


class Desk:
    """The process starts with the first question, and goes when none has come for a while."""

    def __init__(self, waiting: int, waiting_a_seat: int, seconds: float) -> None:
        self._most, self._most_a_seat, self._seconds = waiting, waiting_a_seat, seconds
        self._waiting: Counter[str] = Counter()
        self._queue: SimpleQueue[tuple[Question, Future[Reply]]] = SimpleQueue()
        self._clerk: threading.Thread | None = None
        self._process: subprocess.Popen[bytes] | None = None

    @contextmanager
    def place(self, seat: str) -> Iterator[None]:
        """A place in the queue, to hold while a question is made ready and answered."""
        if self._waiting.total() >= self._most or self._waiting[seat] >= self._most_a_seat:
            raise Refusal("busy", "The odds are busy with other questions. Ask again in a moment.")
        self._waiting[seat] += 1
        try:
            yield
        finally:
            self._waiting -= Counter([seat])

    async def ask(self, question: Question) -> bytes:
        """Cancelled before its turn, the question is never worked on."""
        if self._clerk is None:
            self._clerk = threading.Thread(target=self._serve, name="odds", daemon=True)
            self._clerk.start()
            atexit.register(self._kill)
        promised: Future[Reply] = Future()
        self._queue.put((question, promised))
        reply = await asyncio.wrap_future(promised)
        if reply.refusal:
            raise Refusal(*reply.refusal)
        return reply.body

    def _serve(self) -> None:
        while True:
            try:
                question, promised = self._queue.get(timeout=_IDLE_SECONDS)
            except Empty:
                self._dismiss()
                continue
            if promised.set_running_or_notify_cancel():
                promised.set_result(self._put(question))

    def _put(self, question: Question) -> Reply:
        deadline = time.monotonic() + self._seconds
        alarm = threading.Timer(self._seconds, self._kill)
        alarm.daemon = True
        alarm.start()
        try:
            if self._process is None or self._process.poll() is not None:
                self._dismiss()
                self._process = _start()
            assert self._process.stdin and self._process.stdout
            send(self._process.stdin, question)
            return msgspec.msgpack.decode(receive(self._process.stdout), type=Reply)
        except Exception:
            self._dismiss()
            if time.monotonic() >= deadline:
                message = f"These odds took over {self._seconds:g} seconds. Ask for less."
                return Reply(refusal=("odds_too_large", message))
            _log.exception("The odds process failed")
            return Reply(refusal=("internal", "The odds could not be worked out. Try again."))
        finally:
            alarm.cancel()

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _dismiss(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    # The server's settings hold the way to the store, and so to the seeds.
    env = {name: value for name, value in os.environ.items() if not name.startswith("ROLLBOOK_")}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "rollbook_server.odds.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=env,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        # Out of reach of the terminal's Ctrl-C, which is for the server.
        process_group=0 if os.name == "posix" else None,
    )


def step_back() -> None:
    """Called in the process, so that live rolls come first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Empty once the other end has gone."""
    return pipe.read(int.from_bytes(pipe.read(4)))
