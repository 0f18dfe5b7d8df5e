"""The commands that need no seat, and bad input to all."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rollbook_protocol.links import Link
from tests.cli.running import left, run
from tests.support.programs import free_port
from tests.support.table import Sitting


@pytest.mark.parametrize(
    ("words", "result"),
    [
        (["2k6", "--dice", "3,5"], {"total": 8, "reading": "2d6"}),
        (["1d4", "−", "1", "--dice", "3"], {"total": 2}),
        (["-1+4dF", "--dice", "1,2,3,3"], {"total": 0}),
        (["10", "-d4", "-(2)", "--dice", "3"], {"total": 5}),
        (
            ["--rules", "degenesis", "test 4D vs 2", "--dice", "6, 5, 1, 2"],
            {"successes": 2, "triggers": 1, "success": True, "botch": False},
        ),
        (
            ["--rules", "strefa-zero", "test 5+3", "--dice", "1,5"],
            {"base": 8, "success": True, "quality": 12, "critical": True},
        ),
    ],
)
def test_a_roll_with_no_table(rollbook, words, result):
    assert rollbook("roll", *words, "--json").json.items() >= result.items()


def test_a_rolls_comment_is_shown_letter_for_letter(rollbook):
    rolled = rollbook("roll", "1d6 # <b>@everyone</b> [red]", "--dice", "4")
    assert rolled.out == "1d6 [4] = 4 (entered) # <b>@everyone</b> [red]\n"


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ([], 2, "rollbook demo"),
        (["dance"], 2, "invalid choice"),
        (["roll"], 2, "TEXT"),
        (["roll", "d6", "--dice", "six"], 2, "list of faces"),
        (["replay", "x", "--at", "-1"], 2, "whole number"),
        (["new", "x"], 2, "--rules"),
        (["roll", "9999999d20"], 1, "1,000"),
        (["roll", "d6", "--dice", "7"], 1, "cannot show 7"),
        (["roll", "2d6", "--dice", "3"], 1, "more dice"),
        (["roll", "d6", "--rules", "chess"], 1, "degenesis"),
        (["roll", "d6 \udcff"], 1, "UTF-8"),
        (["join", "http://127.0.0.1/t/abc", "--name", "Ana"], 1, "whole table link"),
        (["play", "nonsense"], 1, "whole table link"),
        (["new", "x", "--rules", "freeform", "--server", "not an address"], 1, "address"),
        (["new", "x", "--rules", "freeform", "--server", "127.0.0.1:99999"], 1, "HOST:PORT"),
        (["export", "http://127.0.0.1:99999/t/a#b"], 1, "HOST:PORT"),
        (["play", "http://127.0.0.1:99999/t/a#b"], 1, "HOST:PORT"),
        (["roll", "d6", "--\x1b[2J"], 2, "--␛[2J"),
        (["replay", "missing.jsonl"], 1, "missing.jsonl: No such file"),
        (["replay", "."], 1, "directory"),
    ],
)
def test_bad_input_names_its_cause_on_stderr(rollbook, words, status, cause):
    ran = rollbook(*words)
    assert (ran.status, ran.out) == (status, "")
    assert cause in ran.err


def test_odds_take_a_roll_that_starts_with_a_minus(rollbook):
    assert rollbook("odds", "-1+d2", "--json").json["distribution"] == {"0": 0.5, "1": 0.5}


def test_new_and_join_print_links_for_people(rollbook, server, monkeypatch):
    monkeypatch.setenv("ROLLBOOK_SERVER", f"127.0.0.1:{server.port}/")
    opened = rollbook("new", "Wtorek", "--rules", "Strefa-Zero", "--gm-name", "Ola")
    _, invite, _ = (word for word in opened.out.split() if word.startswith("http"))
    assert f"{server.url}/t/" in rollbook("join", f" <{invite}> ", "--name", "Ana").out
    assert "Ola has a seat already" in rollbook("join", invite, "--name", "Ola").err


def test_a_wrong_link_is_told_apart(rollbook, server):
    table = rollbook.new(server)
    gm = Link.parse(table["gm"])
    nobody = f"http://127.0.0.1:{free_port()}/t/{gm.table}#{gm.token}"
    for command in ("play", "export", "replay"):
        assert "rollbook join" in rollbook(command, table["invite"]).err
        assert "link" in rollbook(command, table["gm"] + "x").err
        ran = rollbook(command, nobody)
        assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
        assert "connection refused" in ran.err


def test_a_failed_export_leaves_the_old_file(rollbook, server):
    gm, log = rollbook.new(server)["gm"], Path("log.jsonl")
    assert rollbook("export", gm, "-o", log).status == 0
    assert rollbook("export", gm + "x", "-o", log).status == 1
    assert log.read_text("utf-8") == rollbook("export", gm).out
    assert list(Path().iterdir()) == [log]


@pytest.fixture
def log():
    table = Sitting("degenesis")
    table.script("/add spit as Żuk\n/roll d20\n/set Żuk flesh 9")
    return table.export().decode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_replays_however_it_was_saved(rollbook, log, encoding):
    Path("log").write_text(log.replace("\n", "\r\n\r\n"), encoding, newline="")
    assert left(rollbook("replay", "log", "--json").json)["Żuk"]["flesh"] == 9
    assert rollbook("replay", "log", "--json", "--at", "0").json["combatants"] == []
    assert "the last is 4" in rollbook("replay", "log", "--at", "5").err


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda log: "", "no entries"),
        (lambda log: "Dear diary", "Line 1"),
        (lambda log: json.dumps({"name": "Spit"}), "not an entry"),
        (lambda log: log[:-300], "breaks off"),
        (lambda log: log.replace(log.splitlines()[2], ""), "gap"),
        (lambda log: log.replace('"left":9', '"left":16'), "Entry 4"),
        (lambda log: log.replace('"track_set"', '"healed"'), "Upgrade"),
    ],
)
def test_a_damaged_log_is_never_replayed_as_sound(rollbook, log, damage, cause):
    Path("log").write_text(damage(log), "utf-8")
    ran = rollbook("replay", "log", "--json")
    assert ran.status == 1
    assert cause in ran.err


def test_a_port_in_use_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ran = run("serve", "--port", port, "--data", tmp_path)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert port in ran.err


def test_help_loads_nothing_heavy():
    probe = "import sys, rollbook_cli; rollbook_cli.main([]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], stderr=subprocess.DEVNULL)
    heavy = {"textual", "numpy", "httpx", "uvicorn", "starlette", "redis", "websockets"}
    assert heavy & set(loaded.decode().split()) == set()
