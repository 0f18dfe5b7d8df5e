"""The diary's fight, piped into `rollbook play`."""

from tests.cli.running import left, run
from tests.support.diary import DIARY

WITHOUT_THE_SLIP = DIARY.replace("/set Gendo trauma 3\n", "")


def test_it_ends_as_written(rollbook, server, tmp_path):
    gm = rollbook.new(server, "degenesis", "--preset", "dry-run")["gm"]
    played = run("play", gm, "--json", stdin=DIARY)
    assert (played.status, played.err) == (0, "")
    assert [(line["ok"], line["seq"]) for line in played.lines] == [(True, n) for n in range(2, 20)]
    log = tmp_path / "diary.jsonl"
    log.write_text(rollbook("export", gm).out, encoding="utf-8")

    def at(*seq):
        state = rollbook("replay", log, "--json", *seq).json
        spit, gendo = left(state).values()
        return spit["flesh"], spit["ego"], gendo["flesh"], gendo["trauma"], gendo["status"]

    assert at("--at", 8) == (11, 5, 5, 5, "active")
    assert at("--at", 15) == (8, 2, 0, 3, "active")
    assert at() == (3, 1, 0, 0, "dead")
    assert rollbook("replay", gm, "--json").json == rollbook("replay", log, "--json").json
    assert rollbook("audit", log, "--json").json["ok"]
    told = rollbook("replay", log, "--at", 8).out
    assert "Weapon 4 + Cutting 2 + Triggers 1 − Armour 2" in told
    assert "#9" not in told


def test_without_the_slip_the_gendo_lives(rollbook, server):
    gm = rollbook.new(server, "degenesis", "--preset", "dry-run")["gm"]
    played = run("play", gm, stdin=WITHOUT_THE_SLIP)
    assert (played.status, played.err) == (0, "")
    assert "Gendo: Trauma 5 → 1/5" in played.out
    assert "\x1b" not in played.out
    gendo = left(rollbook("replay", gm, "--json").json)["Gendo"]
    assert (gendo["status"], gendo["trauma"]) == ("active", 1)


def test_by_the_rulebook_the_gendo_has_too_few_dice(rollbook, server):
    gm = rollbook.new(server)["gm"]
    played = run("play", gm, "--json", stdin=WITHOUT_THE_SLIP)
    first = next(line for line in played.lines if not line["ok"])
    assert played.status == 1
    assert WITHOUT_THE_SLIP.splitlines()[first["line"] - 1] == "/attack Gendo Spit rolled 4S2T 3"
    assert first["error"]["code"] == "bad_dice"
    assert f"line {first['line']}: {first['error']['message']}" in played.err
    assert left(rollbook("replay", gm, "--json", "--at", 14).json)["Gendo"]["trauma"] == 1
