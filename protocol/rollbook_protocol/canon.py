"""Canonical JSON (RFC 8785), for values with no floats and only ASCII keys."""

from hashlib import sha256

import msgspec

canon = msgspec.json.Encoder(order="sorted").encode


def digest(value: object) -> str:
    return sha256(canon(value)).hexdigest()
