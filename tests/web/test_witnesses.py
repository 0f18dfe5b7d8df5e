import asyncio

import pytest

from rollbook_protocol import limits
from rollbook_server.store import StoreError
from rollbook_server.store.sqlite import SqliteStore
from tests.support.wire import events

BYTES = "07" * 32


@pytest.fixture
async def seats(server, table):
    ana = await server.sit(await server.join(table, "Ana"), witness=True)
    return await server.sit(table["gm"]), ana


async def declare(gm, ana, text="/roll d20"):
    await gm.send(command := gm.line(text))
    while not events(entry := (await ana.next("entry"))["entry"], "roll_declared"):
        pass
    return command, {"type": "witness", "declared": entry["seq"], "witness": BYTES}


async def test_the_gms_roll_waits_for_a_players_bytes(seats):
    gm, ana = seats
    command, answer = await declare(gm, ana)
    await ana.send(answer)
    entry = (await gm.answer_to(command))["entry"]
    opened = events(entry, "secret_opened")[0]
    assert (opened["witness"], opened["declared"]) == (BYTES, entry["seq"] - 1)
    again = await gm.ask(command)
    assert (again["seq"], len(again["entries"])) == (entry["seq"], 2)


async def test_the_witnesss_own_command_does_not_hold_up_its_answer(seats):
    gm, ana = seats
    command, answer = await declare(gm, ana)
    await ana.send(chat := ana.line("wait"))
    await ana.send(answer)
    entry = (await gm.answer_to(command))["entry"]
    assert not events(entry, "witness_missed")
    assert (await ana.answer_to(chat))["entry"]["seq"] == entry["seq"] + 1


async def test_only_the_named_seat_can_answer(seats, monkeypatch):
    monkeypatch.setattr(limits, "WITNESS_WAIT_MS", 200)
    gm, ana = seats
    command, answer = await declare(gm, ana)
    await gm.send(answer)
    entry = (await gm.answer_to(command))["entry"]
    assert events(entry, "witness_missed")
    assert events(entry, "secret_opened")[0]["witness"] == "00" * 32


async def test_a_silent_witness_is_passed_over_until_it_speaks(seats, monkeypatch):
    monkeypatch.setattr(limits, "WITNESS_WAIT_MS", 50)
    gm, ana = seats
    assert events(await gm.play("/roll d20"), "witness_missed")
    assert "declared" not in events(await gm.play("/roll d20"), "secret_opened")[0]
    await ana.play("back")
    assert "declared" in events(await gm.play("/roll d20"), "secret_opened")[0]


async def test_with_no_player_connected_the_roll_waits_for_nobody(server, table):
    await server.join(table, "Ana")
    entry = await (await server.sit(table["gm"])).play("/roll d20")
    assert entry["seq"] == 3


async def test_a_line_that_would_be_refused_is_never_declared(seats):
    gm, _ = seats
    assert (await gm.ask(gm.line("/roll d1!")))["type"] == "refused"
    assert (await gm.play("hello"))["seq"] == 3


async def test_a_hidden_witnessed_roll_is_revealed_with_its_command(seats):
    gm, ana = seats
    command, answer = await declare(gm, ana, "/gmroll d20 # ambush")
    await ana.send(answer)
    seq = (await gm.answer_to(command))["entry"]["seq"]
    await ana.until(seq)
    assert "ambush" not in "".join(ana.frames)
    await gm.play(f"/reveal {seq}")
    shown = events((await ana.until(seq + 1))["entry"], "part_revealed")
    assert [part["seq"] for part in shown] == [seq - 1, seq]
    assert shown[0]["part"]["command"] == command


async def test_a_store_that_fills_in_mid_roll_is_reported_and_the_answer_is_kept(
    seats, monkeypatch
):
    async def full(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(limits, "WITNESS_WAIT_MS", 1000)
    gm, ana = seats
    command, answer = await declare(gm, ana)
    with monkeypatch.context() as outage:
        outage.setattr(SqliteStore, "append", full)
        await ana.send(answer)
        for refused in (await gm.answer_to(command), await ana.ask(ana.line("hello?"))):
            assert refused["code"] == "store_unavailable"
            assert "is full" in refused["message"]
        await asyncio.sleep(1.2)
    dice = (await gm.next("entry"))["entry"]
    assert events(dice, "secret_opened")[0]["witness"] == BYTES
    assert (await gm.ask(command))["seq"] == dice["seq"]
