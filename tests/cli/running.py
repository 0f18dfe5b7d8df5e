"""Running `rollbook` as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from rollbook_cli import main

COMMAND = [sys.executable, "-m", "rollbook_cli"]


@dataclass
class Ran:
    status: int
    out: str
    err: str

    def __post_init__(self):
        assert "Traceback" not in self.err, self.err

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*words, stdin=b"", command=COMMAND, **more):
    """In a process of its own."""
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*command, *words], input=stdin, capture_output=True, timeout=120, **more)
    return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())


class Rollbook:
    """In this process, which is quicker. For commands that read no stdin."""

    def __init__(self, capture):
        self._capture = capture

    def __call__(self, *words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        out, err = self._capture.readouterr()
        return Ran(status, out.decode(), err.decode())

    def new(self, server, rules="degenesis", *more):
        return self("new", "Test", "--rules", rules, "--server", server.url, "--json", *more).json

    def join(self, links, name):
        return self("join", links["invite"], "--name", name, "--json").json["link"]


class Seat:
    """A `rollbook play --json` that stays open, and is given a line at a time."""

    def __init__(self, link):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # Each answer must come because the command flushes it.
        env = os.environ | {"PYTHONUNBUFFERED": ""}
        command = [*COMMAND, "play", link, "--json"]
        self.process = subprocess.Popen(command, text=True, env=env, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.__exit__(None, None, None)

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def leave(self):
        out, err = self.process.communicate()
        return Ran(self.process.returncode, out, err)


def left(state):
    """Each combatant's status and points left, from `replay --json`."""
    return {
        c["name"]: {"status": c["status"]} | {name: t["left"] for name, t in c["tracks"].items()}
        for c in state["combatants"]
    }
