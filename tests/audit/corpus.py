"""Honest and damaged logs, the same on every run, on which all verifiers must agree."""

import codecs
import io
import json
import random
from functools import cache
from typing import NamedTuple

from rollbook_protocol.proof import check_log, read_log
from tests.audit.bare import BareTable, canon, event, lines, rechain, rehash
from tests.audit.tricks import TRICKS, turn_a_die


class Case(NamedTuple):
    name: str
    log: bytes
    # Receipts kept from before, as JSON Lines.
    receipts: bytes = b""
    honest: bool = False
    # The first problem, as (seq, kind), where the case settles it.
    first: tuple[int, str] | None = None


def verdict(case):
    report = check_log(io.BytesIO(case.log), read_log(io.BytesIO(case.receipts)))
    failed = {problem.verdict for problem in report.problems}
    return {
        "ok": not failed,
        "chain": "chain" not in failed,
        "dice": "dice" not in failed,
        "entries": report.entries,
        "rolls": report.rolls,
        "problems": [list(pair) for pair in sorted({(p.seq, p.kind) for p in report.problems})],
    }


@cache
def corpus():
    return [*honest(), *resaved(), *forged(), *edited(), *unreadable(), *mutated()]


def honest():
    for seed in range(4):
        table = BareTable(seed).play(12)
        kept = lines([table.receipt()])
        if seed == 1:
            table.declare()
            table.restore()
        table.play(12)
        if seed == 2:
            table.write(
                table.part({"type": "new", "10": [], "9": None}, __proto__={"x": -(2**53) + 1})
            )
        table.declare() if seed == 3 else table.close()
        for seat in ("s1", "s2", "s3"):
            yield Case(f"honest {seed} for {seat}", lines(table.copy(seat)), kept, honest=True)


def resaved():
    table = BareTable(4).play(8)
    table.say("Zażółć 🎲")
    records = table.copy()
    log = lines(records)
    text = log.decode()
    backwards = [json.loads(canon(r), object_pairs_hook=lambda p: dict(p[::-1])) for r in records]
    for name, saved in {
        "a BOM": codecs.BOM_UTF8 + log,
        "CRLF": log.replace(b"\n", b"\r\n"),
        "CR": log.replace(b"\n", b"\r"),
        "blank lines": b"\n \n" + log.replace(b"\n", b" \n\n\t"),
        "no last newline": log[:-1],
        "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
        "UTF-16 big-endian": codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        "UTF-16 with no BOM": text.encode("utf-16-le"),
        "indents": "\n".join(json.dumps(record, indent=2) for record in records).encode(),
        "one array": json.dumps(records).encode(),
        "other key order": "\n".join(map(json.dumps, backwards)).encode(),
    }.items():
        yield Case(f"saved with {name}", saved, honest=True)


def forged():
    for seed, (name, play) in enumerate(TRICKS.items()):
        table = BareTable(seed).play(4)
        entry, kind = play(table)
        if kind != "seed":
            table.play(4)
        # Later entries may reveal what the trick changed, which is as it should be.
        rechain(table.entries)
        for seat in ("s1", "s2"):
            yield Case(f"{name} for {seat}", lines(table.copy(seat)), first=(entry["seq"], kind))


def edited():
    def table():
        t = BareTable(5)
        for _ in range(7):
            t.roll()
        return t

    def case(name, edit, first):
        records = table().copy()
        edit(records)
        return Case(name, lines(records), first=first)

    def chat(records):
        records[5]["parts"][0]["note"] = "added"

    stranger = BareTable(6).play(3).receipt()
    sealed_for_all = {"to": "all", "digest": "00" * 32}
    yield case("a face edited", lambda r: turn_a_die(r[5]), (6, "hash"))
    yield case("a face edited, its hash repaired", lambda r: rehash(turn_a_die(r[5])), (6, "dice"))
    yield case(
        "a face edited, all repaired", lambda r: (turn_a_die(r[5]), rechain(r[:-1])), (6, "dice")
    )
    yield case("a field added to a part", chat, (6, "hash"))
    yield case("a field added, its hash repaired", lambda r: (chat(r), rehash(r[5])), (7, "link"))
    yield case("a field added, all repaired", lambda r: (chat(r), rechain(r[:-1])), (10, "receipt"))
    yield case("a field added to an entry", lambda r: r[5].update(note=1), (6, "hash"))
    yield case("a time edited", lambda r: r[5].update(at=5), (6, "hash"))
    yield case("a line removed", lambda r: r.pop(5), (6, "missing"))
    yield case("the first line removed", lambda r: r.pop(0), (1, "missing"))
    yield case("a roll removed, all repaired", lambda r: (r.pop(5), rechain(r[:-1])), (6, "lane"))
    yield case("a line moved down", lambda r: r.insert(8, r.pop(5)), (6, "missing"))
    yield case("a line repeated", lambda r: r.insert(5, r[5]), (6, "order"))
    yield case("the last entry removed", lambda r: r.pop(-2), (10, "cut"))
    yield case("the receipt removed", lambda r: r.pop(), (10, "unsigned"))
    yield case(
        "a stranger's receipt",
        lambda r: r.append(stranger),
        (stranger["receipt"]["seq"], "signature"),
    )
    yield case("a receipt with more", lambda r: r[-1]["receipt"].update(x=1), (10, "malformed"))
    yield case("a stray line", lambda r: r.insert(5, {"hello": 1}), (6, "malformed"))
    yield case(
        "a sealed part for all", lambda r: r[5]["parts"].append(sealed_for_all), (6, "malformed")
    )
    yield case(
        "a newer format", lambda r: event(r[0], "table_opened").update(format=2), (1, "upgrade")
    )

    t = table()
    t.roll("s1", to=["s1"])
    records = t.copy()
    records[10]["parts"][0]["events"] = [{"type": "rolled", "dice": [[20, 20]]}]
    yield Case("events beside a digest", lines(records), first=(11, "malformed"))

    t, kept = table(), lines([table().receipt()])
    del t.entries[7:]
    yield Case("cut and signed again", lines(t.copy()), kept, first=(8, "cut"))
    for _ in range(4):
        t.say("another history")
    yield Case("rewritten and signed again", lines(t.copy()), kept, first=(10, "receipt"))


def unreadable():
    log = lines(BareTable(7).play(3).copy())
    at = log.index(b'"at"', log.index(b"\n"))
    for name, field in {
        "a repeated key": b'"at":1,',
        "a repeated key, escaped": b'"\\u0061t":1,',
        "a fraction": b'"a":1.0,',
        "an exponent": b'"a":1e3,',
        "NaN": b'"a":NaN,',
        "a number too large": b'"a":9007199254740992,',
        "a number of many digits": b'"a":' + b"9" * 5000 + b",",
        "a lone surrogate": b'"a":"\\ud800",',
        "a key that is not ASCII": '"aż":1,'.encode(),
        "nesting of 65": b'"a":' + b"[" * 64 + b"]" * 64 + b",",
        "nesting of 50,000": b'"a":' + b"[" * 50_000 + b"]" * 50_000 + b",",
        "broken JSON": b"oops,",
    }.items():
        yield Case(name, log[:at] + field + log[at:], first=(2, "unreadable"))
    yield Case("cut in a line", log[: at + 40], first=(2, "unreadable"))
    yield Case("empty", b"", first=(0, "unreadable"))
    yield Case("a picture", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), first=(1, "unreadable"))
    yield Case("a web page", b"<!doctype html>\n<p>Not found", first=(1, "unreadable"))
    yield Case("other JSON", b'{"name": "Spit"}\n', first=(0, "unreadable"))


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutate(records, chance):
    """Change or remove one value, anywhere."""
    holder, key = chance.choice(list(places(chance.choice(records))))
    others = [0, 1, 7, -1, "", "s3", "all", "ab" * 32, None, True, [], {}, [[6, 6]], ["s1"]]
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = chance.choice([v for v in others if canon(v) != canon(holder[key])])


def mutated(count=120):
    table = BareTable(8).play(10)
    table.close()
    for seed in range(count):
        records = table.copy()
        mutate(records, random.Random(seed))
        yield Case(f"mutation {seed}", lines(records))
