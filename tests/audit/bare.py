"""A table with only the fields of the log format, written without Rollbook's own code.

It checks the checker against the format, and it does whatever a cheat asks of it.
"""

import copy
import hashlib
import hmac
import itertools
import json
import random
import struct

from nacl.signing import SigningKey

SILENT = bytes(32)


def canon(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha(data):
    return hashlib.sha256(data).hexdigest()


def faces(secret, command, witness, sides):
    prefix = b"rollbook/1/dice" + hashlib.sha256(canon(command)).digest() + witness
    blocks = (hmac.digest(secret, prefix + i.to_bytes(4), "sha256") for i in itertools.count())
    words = (word for block in blocks for word in struct.unpack(">8I", block))
    return [[m, next(w for w in words if w < 2**32 - 2**32 % m) % m + 1] for m in sides]


def sealed(part):
    return part if "digest" in part else {"to": part["to"], "digest": sha(canon(part))}


def rehash(entry):
    body = {key: value for key, value in entry.items() if key != "hash"}
    entry["hash"] = sha(canon({**body, "parts": [sealed(part) for part in entry["parts"]]}))


def rechain(entries):
    """Number and hash the entries afresh, as a forger would."""
    prev = "0" * 64
    for seq, entry in enumerate(entries, 1):
        entry.update(seq=seq, prev=prev)
        rehash(entry)
        prev = entry["hash"]


def event(entry, kind):
    return next(e for part in entry["parts"] for e in part.get("events", ()) if e["type"] == kind)


def lines(records):
    return b"".join(canon(record) + b"\n" for record in records)


class BareTable:
    def __init__(self, seed=0, seats=3):
        self.random = random.Random(seed)
        self.seed = self.random.randbytes(32)
        self.signer = SigningKey(self.random.randbytes(32))
        self.entries = []
        self.lanes = {}
        key = self.signer.verify_key.encode().hex()
        opened = {"type": "table_opened", "table": "t1", "format": 1, "key": key}
        self.write(self.part({**opened, "seed_hash": sha(self.seed)}, self.seat_added("s1")))
        for number in range(2, seats + 1):
            self.write(self.part(self.seat_added(f"s{number}")))

    def secret(self, seat, ahead=0):
        label = f"rollbook/1/secret/{seat}/{self.lanes[seat] + ahead}"
        return hmac.digest(self.seed, label.encode(), "sha256")

    def seat_added(self, seat):
        self.lanes[seat] = 0
        return {"type": "seat_added", "seat": seat, "commitment": sha(self.secret(seat))}

    def part(self, *events, to="all", **more):
        return {"to": to, "salt": self.random.randbytes(16).hex(), "events": [*events], **more}

    def write(self, *parts):
        seq = len(self.entries) + 1
        prev = self.entries[-1]["hash"] if self.entries else "0" * 64
        entry = {"seq": seq, "at": 1_800_000_000_000 + seq, "prev": prev, "parts": [*parts]}
        rehash(entry)
        self.entries.append(entry)
        return entry

    def command(self, seat, text="/roll"):
        nonce = self.random.randbytes(16).hex()
        line = {"type": "line", "id": nonce[:8], "text": text}
        return {**line, "nonce": nonce, "commitment": sha(self.secret(seat))}

    def say(self, text):
        return self.write(self.part({"type": "said", "seat": "s2", "name": "Ana", "text": text}))

    def roll(self, seat="s2", sides=(6, 6, 6), to="all", command=None, **rolled):
        command = command or self.command(seat)
        opened, dice, advanced = self.draw(seat, command, SILENT, sides)
        shown = {"type": "rolled", "dice": dice, **rolled}
        return self.write(self.part(opened, shown, to=to, command=command), self.part(advanced))

    def draw(self, seat, command, witness, sides):
        secret, lane = self.secret(seat), {"seat": seat, "n": self.lanes[seat]}
        self.lanes[seat] += 1
        opened = {"type": "secret_opened", **lane, "secret": secret.hex()}
        advanced = {"type": "lane_advanced", **lane, "next": sha(self.secret(seat))}
        return opened, faces(secret, command, witness, sides), advanced

    def declare(self, to="all", witness_seat="s2"):
        lane = {"seat": "s1", "n": self.lanes["s1"]}
        declared = {"type": "roll_declared", **lane, "witness_seat": witness_seat}
        return self.write(self.part(to=to, command=self.command("s1")), self.part(declared))

    def answer(self, declaration, witness=None, sides=(20, 20, 20), to=None):
        witness = witness or self.random.randbytes(32)
        first, seq = declaration["parts"][0], declaration["seq"]
        opened, dice, advanced = self.draw("s1", first["command"], witness, sides)
        opened.update(witness=witness.hex(), declared=seq)
        asked = event(declaration, "roll_declared")["witness_seat"]
        missed = {"type": "witness_missed", "declared": seq, "witness_seat": asked}
        return self.write(
            self.part(opened, {"type": "rolled", "dice": dice}, to=to or first["to"]),
            self.part(advanced, *[missed] * (witness == SILENT)),
        )

    def witnessed(self, to="all", witness=None):
        return self.answer(self.declare(to), witness)

    def reveal(self, *entries):
        shown = [
            {"seq": e["seq"], "index": 0, "part": copy.deepcopy(e["parts"][0])} for e in entries
        ]
        return self.write(self.part(*({"type": "part_revealed", **part} for part in shown)))

    def amend(self, entry, keep, to="all"):
        reused = {"seq": entry["seq"], "dice": copy.deepcopy(event(entry, "rolled")["dice"][:keep])}
        return self.write(self.part({"type": "rolled", "reused": reused}, to=to))

    def restore(self, jump=1000):
        moved = []
        for seat in self.lanes:
            self.lanes[seat] += jump
            lane = {"seat": seat, "n": self.lanes[seat], "commitment": sha(self.secret(seat))}
            moved.append({"type": "lane_moved", **lane})
        return self.write(self.part({"type": "log_broken", "cause": "restored"}, *moved))

    def close(self):
        return self.write(self.part({"type": "table_closed", "seed": self.seed.hex()}))

    def play(self, moves):
        """Honest play of every kind."""
        pick = self.random.choice
        for _ in range(moves):
            seat, to = pick(sorted(self.lanes)), pick(["all", "all", ["s1"], ["s1", "s2"]])
            match self.random.randrange(9):
                case 0:
                    self.say(pick(["ha", 'Zażółć "gęślą" 🎲\t\\', "\u2028\x7f\x00</script>"]))
                case 1:
                    self.witnessed(to, pick([None, None, SILENT]))
                case 2:
                    self.reveal(self.roll(seat, to=["s1"]))
                case 3:
                    self.witnessed(["s1"])
                    self.reveal(*self.entries[-2:])
                case 4:
                    self.amend(self.roll(seat, to=to), 2, to)
                case _:
                    sides = pick([4, 6, 20, 100, 2**31 + 1])
                    self.roll(seat, [sides] * self.random.randint(1, 12), to)
        return self

    def receipt(self):
        head = {"table": "t1", "seq": self.entries[-1]["seq"], "hash": self.entries[-1]["hash"]}
        signed = self.signer.sign(b"rollbook/1/receipt" + canon(head))
        return {"receipt": head, "signature": signed.signature.hex()}

    def copy(self, seat="s2"):
        """The records of a seat's export."""

        def seen(part):
            return part if part["to"] == "all" or seat in part["to"] else sealed(part)

        entries = [{**e, "parts": [seen(part) for part in e["parts"]]} for e in self.entries]
        return copy.deepcopy([*entries, self.receipt()])
