"""Taking a seat, and replacing a link."""

from rollbook_protocol.messages import NewSeat
from rollbook_protocol.refusal import Refusal
from rollbook_server.web import tokens
from rollbook_server.web.host import Host
from rollbook_server.web.scribe import now_ms


async def take_seat(host: Host, invite: str, wish: NewSeat) -> tuple[str, str]:
    """The seat and its token."""
    token = tokens.derived_token(invite, wish.nonce) if wish.nonce else tokens.new_token()
    while True:
        async with host.turn():
            if seat := tokens.find_holder(await host.store.grants(host.table), token):
                return seat, token
            seat, entry = host.dealer.seat(host.scribe.book, wish.name, now_ms())
            if await host.scribe.append(entry, grants={seat: tokens.grant(token)}):
                return seat, token


async def replace_link(host: Host, gm_token: str, holder: str) -> str:
    """The holder's new token."""
    if holder in (tokens.INVITE, tokens.WATCH):
        grant = tokens.shared_grant(gm_token)
        token = tokens.shared_token(gm_token, grant)
    else:
        token = tokens.new_token()
        grant = tokens.grant(token)
    while True:
        async with host.turn():
            seat = host.state.seats.get(holder)
            is_player = seat and seat.role == "player" and not seat.removed
            if not is_player and holder not in (tokens.INVITE, tokens.WATCH):
                raise Refusal("no_seat", 'Name a player\'s seat, "invite" or "watch".')
            entry = host.dealer.replace_links(host.scribe.book, [holder], now_ms())
            if await host.scribe.append(entry, grants={holder: grant}):
                return token


async def replace_gm_link(host: Host) -> str:
    """For the server's keeper. The invite and the watch link derive from it, so they go too."""
    token = tokens.new_token()
    grants = tokens.gm_grants(token)
    while True:
        async with host.turn():
            entry = host.dealer.replace_links(host.scribe.book, grants, now_ms())
            if await host.scribe.append(entry, grants=grants):
                return token
