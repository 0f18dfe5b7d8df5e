"""The load's clients. They are as cheap as can be, since they share the machine."""

import asyncio
import json
import os
import re
import struct
import time

_HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class Table:
    """Its seats roll in turn. A roll is done when the last seat has it."""

    def __init__(self):
        self.seats = []
        self.rolls = 0
        self.waiting = 0
        self.on_done = None

    def roll(self):
        self.rolls += 1
        self.waiting = len(self.seats)
        self.sent_at = time.perf_counter()
        self.seats[self.rolls % len(self.seats)].roll()

    def arrived(self):
        self.waiting -= 1
        if not self.waiting:
            self.on_done(self, time.perf_counter() - self.sent_at)


class Seat(asyncio.Protocol):
    path = "/ws"

    def __init__(self, table, name, who):
        self.table, self.name, self.who = table, name, who
        self.ready = asyncio.get_running_loop().create_future()
        self.seq = self.rolls_seen = 0
        self.faults = []
        self._buffer = b""
        self._upgraded = False

    def connection_made(self, transport):
        self.transport = transport
        transport.write(_HANDSHAKE.format(self.path).encode())

    def data_received(self, data):
        data = self._buffer + data
        if not self._upgraded and b"\r\n\r\n" in data:
            self._upgraded, data = True, data.partition(b"\r\n\r\n")[2]
            self.opened()
        while self._upgraded and len(data) >= 2:
            size, start = data[1], {126: 4, 127: 10}.get(data[1], 2)
            if start > 2:
                size = int.from_bytes(data[2:start])
            if len(data) < start + size:
                break
            if data[0] == 0x81:
                self.heard(data[start : start + size])
            elif data[0] == 0x89:
                self.send(data[start : start + size], 0x8A)
            data = data[start + size :]
        self._buffer = data

    def send(self, data, kind=0x81):
        # A mask of zeros leaves the payload as it is.
        if len(data) < 126:
            head = struct.pack(">BBI", kind, 0x80 | len(data), 0)
        else:
            head = struct.pack(">BBHI", kind, 0xFE, len(data), 0)
        self.transport.write(head + data)

    def opened(self):
        pass

    def took(self, seq, has_dice=True):
        if seq != self.seq + 1:
            self.faults.append(f"entry {seq} came after {self.seq}")
        self.seq = seq
        if has_dice:
            self.rolls_seen += 1
            self.table.arrived()

    def line(self, commitment):
        id, nonce = os.urandom(8).hex().encode(), os.urandom(16).hex().encode()
        form = b'{"type":"line","id":"%b","text":"/roll 3d6","nonce":"%b","commitment":"%b"}'
        return form % (id, nonce, commitment)


class RelaySeat(Seat):
    def opened(self):
        self.send(self.name.encode())

    def roll(self):
        self.send(self.line(b"0" * 64))

    def heard(self, text):
        if self.ready.done():
            self.took(int(text[7 : text.index(b",")]))
        else:
            self.seq = 1
            self.ready.set_result(None)


class RollbookSeat(Seat):
    _SEQ = re.compile(rb'"seq":(\d+)')

    def opened(self):
        hello = {"type": "hello", "protocol": 1, "table": self.name, "token": self.who}
        self.send(json.dumps({**hello, "witness": True}).encode())

    def roll(self):
        self.send(self.line(self.commitment))

    def heard(self, text):
        if text.startswith(b'{"type":"entry"'):
            seq = int(self._SEQ.search(text, len(text) - 400)[1])
            if self._asked in text and b'"roll_declared"' in text:
                answer = os.urandom(32).hex().encode()
                self.send(b'{"type":"witness","declared":%d,"witness":"%b"}' % (seq, answer))
            if b'"ack":' in text:
                at = text.index(b'"next":"') + 8
                self.commitment = text[at : at + 64]
            if b'"witness_missed"' in text:
                self.faults.append("a witness was missed")
            self.took(seq, b'"dice":' in text)
        elif (message := json.loads(text))["type"] == "welcome":
            seat = message["seat"]["id"]
            self._asked = f'"witness_seat":"{seat}"'.encode()
            self.seq = message["state"]["seq"]
            self.commitment = message["state"]["lanes"][seat]["commitment"].encode()
            self.ready.set_result(None)
        elif message["type"] != "presence":
            self.faults.append(message)


class BoardgameSeat(Seat):
    """Socket.IO over its WebSocket transport, as boardgame.io's own client speaks it."""

    path = "/socket.io/?EIO=4&transport=websocket"
    _SEQ = re.compile(rb'"_stateID":(\d+)')

    def emit(self, *message):
        self.send(b"42/dice," + json.dumps(message).encode())

    def roll(self):
        move = {"type": "MAKE_MOVE", "payload": {"type": "roll", "args": [], "playerID": self.who}}
        self.emit("update", move, self.seq, self.name, self.who)

    def heard(self, text):
        if text.startswith(b'42/dice,["update"'):
            self.took(int(self._SEQ.search(text)[1]))
        elif text.startswith(b'42/dice,["sync"'):
            self.ready.set_result(None)
        elif text.startswith(b"40"):
            self.emit("sync", self.name, self.who, None, 5)
        elif text.startswith(b"0"):
            self.send(b"40/dice,")
        elif text == b"2":
            self.send(b"3")
