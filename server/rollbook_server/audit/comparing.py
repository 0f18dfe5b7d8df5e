"""What a line should have written, against what the log holds."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

import msgspec

from rollbook_protocol import events as e
from rollbook_protocol.canon import canon
from rollbook_protocol.entries import Audience, Part
from rollbook_server.rules.throws import rehearsal

Addressed = tuple[Audience, e.Event]

# The dealer adds these to what the rules decide. The dice's verdict covers them.
_DEALT = frozenset(
    {e.SecretOpened, e.LaneAdvanced, e.RollDeclared, e.WitnessMissed, e.PartRevealed, e.TableClosed}
)


class Misruled(Exception):
    """The log holds what the rules do not give."""


class LoggedDice:
    """Hands the rules the dice that the log shows. Whether those are fair is another verdict."""

    def __init__(self, part: Part) -> None:
        self._dice = (d for t in part.events or () if isinstance(t, e.Rolled) for d in t.dice)
        self.drawn = 0

    def draw(self, sides: int) -> int:
        self.drawn += 1
        logged, face = next(self._dice, (0, 0))
        # A die that the log lacks shows up in the comparison.
        return face if logged == sides and 1 <= face <= sides else rehearsal(sides)


def addressed(parts: Iterable[Part]) -> list[Addressed]:
    """Events with their audiences, however they are grouped into parts."""
    return [(p.to, event) for p in parts for event in p.events or () if type(event) not in _DEALT]


def compare(logged: list[Addressed], due: list[Addressed]) -> None:
    for shown, wanted in zip_longest(logged, due):
        if shown == wanted:
            continue
        if shown and wanted and shown[1] == wanted[1]:
            raise Misruled(f"{_name(shown[1])} is shown to other seats than the rules say.")
        if shown and wanted and type(shown[1]) is type(wanted[1]):
            raise mismatch(shown[1], wanted[1])
        if wanted is None or (shown and wanted in logged):
            raise Misruled(f"{_name(shown[1])} is in the log, but the rules do not give it.")
        raise Misruled(f"{_name(wanted[1])} is missing: the rules give it, but the log does not.")


def mismatch(logged: e.Event, due: e.Event) -> Misruled:
    found = list(_differences("", msgspec.to_builtins(logged), msgspec.to_builtins(due)))
    # The figure that counts comes before the working that leads to it.
    field, shown, wanted = next((f for f in found if f[0] in ("total", "outcome")), found[0])
    return Misruled(f"{_name(logged)} has {field} {shown}, but the rules give {wanted}.")


def _differences(path: str, logged: object, due: object) -> Iterator[tuple[str, str, str]]:
    if isinstance(logged, dict) and isinstance(due, dict):
        for key in {**logged, **due}:
            yield from _differences(f"{path} {key}".strip(), logged.get(key), due.get(key))
    elif logged != due:
        yield path, _short(logged), _short(due)


def _short(value: object) -> str:
    text = "none" if value is None else canon(value).decode()
    return text if len(text) <= 100 else text[:99] + "…"


def _name(event: e.Event) -> str:
    kind = str(event.__struct_config__.tag).replace("_", " ")
    name = f"The {event.what}" if isinstance(event, e.Rolled) else f'The event "{kind}"'
    who = getattr(event, "who", "")
    return f"{name} of {who}" if who else name
