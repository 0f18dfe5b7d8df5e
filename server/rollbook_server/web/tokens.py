"""Tokens, and the hashes of them that the store keeps."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256

from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import GM

# The holders that are no seat.
INVITE, WATCH = "invite", "watch"


def new_token() -> str:
    return secrets.token_urlsafe(18)


def derived_token(parent: str, salt: str) -> str:
    """A token that whoever has `parent` can get again, though only its hash is stored."""
    return urlsafe_b64encode(hmac.digest(parent.encode(), salt.encode(), "sha256")[:18]).decode()


def grant(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def shared_grant(gm_token: str) -> str:
    """For the invite or the watch link, which the GM must be able to look up."""
    salt = secrets.token_hex(8)
    return f"{grant(derived_token(gm_token, salt))}:{salt}"


def gm_grants(gm_token: str) -> dict[str, str]:
    return {GM: grant(gm_token), INVITE: shared_grant(gm_token), WATCH: shared_grant(gm_token)}


def shared_token(gm_token: str, stored: str) -> str:
    return derived_token(gm_token, stored.partition(":")[2])


def find_holder(grants: Mapping[str, str], token: str) -> str | None:
    wanted = grant(token)
    found = (h for h, stored in grants.items() if hmac.compare_digest(stored[:64], wanted))
    return next(found, None)


def holder_of(grants: Mapping[str, str], token: str) -> str:
    if not grants:
        raise no_table()
    holder = find_holder(grants, token)
    if holder is None:
        message = "This link does not open the table: it is cut short, or was replaced. Ask the GM."
        raise Refusal("bad_token", message)
    return holder


def no_table() -> Refusal:
    return Refusal("no_table", "There is no such table on this server. Check the link.")
