"""Lines that the client carries out itself, because they need a file or an HTTP route."""

import json
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from msgspec.structs import replace

from rollbook_client.client import Client
from rollbook_client.files import save
from rollbook_client.recheck import page_of, recheck
from rollbook_client.typed import verb_of, words_of
from rollbook_client.updates import Result
from rollbook_protocol.actions import Usage
from rollbook_protocol.board import Combatant
from rollbook_protocol.characters import character_file
from rollbook_protocol.events import Disputed
from rollbook_protocol.messages import TableLinks
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain

USAGES = (
    Usage("links", "/links", "Show the links that invite a player or a spectator.", True),
    Usage("reissue", "/reissue PLAYER|invite|watch", "Replace a lost or leaked link.", True),
    Usage("look", "/look NAME", "Show a combatant's sheet."),
    Usage("save", "/save NAME [FILE] [overwrite]", "Save a character, wounds and all, to a file."),
    Usage("export", "/export [FILE] [overwrite]", "Save your copy of the log to a file."),
    Usage("check", "/check SEQ", "Compute a roll's dice again, and show its proof."),
    Usage("shared", "/shared", "Say that your link is open on another device too."),
    Usage("quit", "/quit", "Leave. Your seat is kept."),
)
LEAVING = ("quit", "exit")
_USAGES = {usage.name: usage for usage in USAGES}


async def perform(client: Client, line: str) -> Result:
    """Carry out a line that the user typed, here or at the table. Raises Refusal."""
    verb, words = verb_of(line), words_of(line.partition("/")[2])[1:]
    if verb and verb in _ERRANDS:
        return Result(client.state.seq, text=await _ERRANDS[verb](client, words))
    if verb == "help" and words and (usage := _USAGES.get(words[0].lstrip("/").lower())):
        return Result(client.state.seq, text=_explained(usage))
    result = await client.send_typed(line)
    if verb == "help" and not words:
        mine = [u for u in USAGES if client.seat.role == "gm" or not u.gm_only]
        return replace(result, text="\n".join([result.text, *map(_explained, mine)]))
    for event in result.events:
        if isinstance(event, Disputed):
            how = f"/check {event.seq} computes it again here. Its page, for anyone at the table:"
            return replace(result, text=f"{how}\n{page_of(client.link, event.seq)}")
    return result


def _explained(usage: Usage) -> str:
    return f"{usage.usage}  {usage.help}"


def link_lines(links: TableLinks) -> list[str]:
    return [
        f"Yours, as the GM: {links.gm}",
        f"To join:          {links.invite}",
        f"To watch:         {links.watch}",
    ]


async def _links(client: Client, words: list[str]) -> str:
    # Not the GM's own: this screen may be shared.
    return "\n".join(link_lines(await client.table.links())[1:])


async def _reissue(client: Client, words: list[str]) -> str:
    seats = [s for s in client.state.seats.values() if s.role == "player" and not s.removed]
    holders = {"invite": "invite", "watch": "watch"} | {seat.name: seat.id for seat in seats}
    name = _pick(" ".join(words), list(holders), "reissue")
    replaced = await client.table.reissue(holders[name])
    return f"The new link for {name}, in place of the old:\n{replaced.link}"


async def _check(client: Client, words: list[str]) -> str:
    typed = "".join(words).removeprefix("#")
    if not re.fullmatch("[0-9]{1,15}", typed) or not 1 <= int(typed) <= client.state.seq:
        raise Refusal("no_entry", f"Type /check SEQ, with an entry from 1 to {client.state.seq}.")
    return await recheck(client, int(typed))


async def _shared(client: Client, words: list[str]) -> str:
    client.share()
    return "Your other device is now the witness, and its rolls raise no alarm here."


async def _look(client: Client, words: list[str]) -> str:
    sheet = json.loads(character_file(client.state.rules, _own(client, " ".join(words), "look")))
    return "\n".join(f"{key}: {_spelled(value)}" for key, value in sheet.items() if value)


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_spelled(inner)}" for key, inner in value.items() if inner != "")
    return "; ".join(map(_spelled, value)) if isinstance(value, list) else str(value)


async def _save(client: Client, words: list[str]) -> str:
    combatant = _own(client, words[0] if words else "", "save")
    path = _free_path(words[1:], combatant.name, ".json", "save")
    await save(path, character_file(client.state.rules, combatant).encode())
    return f"{combatant.name} is saved in {path.absolute()}."


async def _export(client: Client, words: list[str]) -> str:
    path = _free_path(words, f"{client.state.name}-{client.state.seq}", ".jsonl", "export")
    await save(path, client.table.export())
    return f"Your copy of the log is in {path.absolute()}."


def _own(client: Client, typed: str, verb: str) -> Combatant:
    combatants = {c.name: c for c in client.state.board.combatants.values()}
    combatant = combatants[_pick(typed, list(combatants), verb)]
    if not combatant.sheet:
        raise Refusal("not_yours", f"Only its player and the GM see the sheet of {combatant.name}.")
    return combatant


def _pick(typed: str, names: list[str], verb: str) -> str:
    wanted = plain(typed)
    found = [name for name in names if plain(name) == wanted]
    found = found or [name for name in names if wanted and plain(name).startswith(wanted)]
    if len(found) == 1:
        return found[0]
    among = f" Choose from: {', '.join(found or names)}." if names else " There are none yet."
    code = "ambiguous" if found else "unknown_name" if wanted else "usage"
    raise Refusal(code, f"Type {_USAGES[verb].usage}, with one name.{among}")


def _free_path(words: list[str], name: str, suffix: str, verb: str) -> Path:
    """The file that `words` name. Without one, a file called after `name`, which is not trusted."""
    named = [word for word in words if word.lower() != "overwrite"]
    if len(named) > 1:
        raise Refusal("usage", f"Type {_USAGES[verb].usage}. A name with spaces takes quotes.")
    stem = "-".join(re.findall(r"[a-z0-9]+", plain(name))) or "rollbook"
    try:
        path = Path(named[0] if named else stem + suffix).expanduser()
        path = path / (stem + suffix) if path.is_dir() else path
        taken = path.exists()
    except (OSError, RuntimeError, ValueError):
        raise Refusal("bad_file", f'"{named[0]}" cannot be the name of a file.') from None
    if taken and len(named) == len(words):
        raise Refusal("file_exists", f'{path} is there already. Add "overwrite" to replace it.')
    return path


_ERRANDS: dict[str, Callable[[Client, list[str]], Awaitable[str]]] = {
    "links": _links,
    "invite": _links,
    "reissue": _reissue,
    "check": _check,
    "shared": _shared,
    "look": _look,
    "save": _save,
    "export": _export,
}
