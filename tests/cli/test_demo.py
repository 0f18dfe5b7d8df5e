"""`rollbook demo`, with no terminal and in one."""

import os
import select
import signal
import subprocess

import pytest

from tests.cli.running import COMMAND, run


def test_when_its_lines_run_out_spit_fights_on_and_the_audit_passes(rollbook):
    ran = run("demo", "--output", "demo.jsonl", stdin="/initiative Spit ego 2\n")
    assert (ran.status, ran.err) == (0, "")
    assert "Psyche 4 + Reaction 1 + Ego 2" in ran.out
    assert "The table is closed" in ran.out
    assert ran.out.endswith("The audit passed.\n")
    assert os.listdir() == ["demo.jsonl"]
    assert rollbook("audit", "demo.jsonl", "--json").json["rolls"] > 2


def test_in_a_terminal_it_seats_you_as_spit():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([*COMMAND, "demo", "--terminal"], env=env, **streams)

    def wait_for(words):
        seen = b""
        while words.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 2**16)

    try:
        wait_for("Spit: Roll initiative")
        os.write(ours, b"\t\r\r")
        wait_for("Psyche 4 + Reaction 1")
        os.write(ours, b"/quit\r")
        wait_for("The audit passed")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_with_stdin_closed_ctrl_c_still_ends_in_the_audit():
    process = subprocess.Popen(
        [*COMMAND, "demo"], stdout=subprocess.PIPE, text=True, preexec_fn=_as_from_a_shell
    )
    with process:
        assert any("Spit initiative" in line for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith("The audit passed.\n")
    assert process.returncode == 0


def _as_from_a_shell():
    os.close(0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
