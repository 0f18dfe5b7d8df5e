"""One roll, checked again on request."""

from rollbook_client.client import Client
from rollbook_protocol.links import Link
from rollbook_protocol.proof import check_alone

_LEVELS = {
    "committed": "Nobody alone could choose them, unless the roller also runs the server.",
    "witnessed": "With a witness, not even a roller who runs the server could choose them.",
}


async def recheck(client: Client, seq: int) -> str:
    # A witnessed roll takes two entries, and either may be the one that was named.
    checks = check_alone(await client.table.entries(max(0, seq - 2), 3), client.state)
    rolls = [c for c in checks if c.roll and seq in (c.seq, c.roll.declared)]
    if not rolls or not (roll := rolls[0].roll):
        return f"Entry #{seq} drew no dice. Dice that were typed in have no proof."
    if problems := rolls[0].problems:
        found = [f"Roll #{roll.seq} FAILS its check.", *(problem.message for problem in problems)]
    elif not roll.proven:
        found = [f"Roll #{roll.seq} is hidden from you. The GM can /reveal it."]
    else:
        faces = " ".join(str(face) for _, face in roll.dice)
        found = [f"Roll #{roll.seq}, computed again here, gives its dice: {faces}."]
        found.append(_LEVELS[roll.level])
    page = f"{page_of(client.link, roll.seq)}#{client.link.token}"
    return "\n".join([*found, "The whole story (this holds your link, so keep it private):", page])


def page_of(link: Link, seq: int) -> str:
    """It has no token, so it opens only in a browser that knows the table."""
    return f"{link.server}/t/{link.table}/roll/{seq}"
