"""The fields of an entry that a checker reads. All others are only hashed."""

from typing import Annotated, Literal, cast

from msgspec import UNSET, Meta, Struct, UnsetType, ValidationError, convert

from rollbook_protocol import events as e
from rollbook_protocol.canon import digest
from rollbook_protocol.proof.values import Json

Faces = tuple[tuple[Annotated[int, Meta(ge=1, le=2**32)], int], ...]

# What every seat must see, or two seats would check different lanes.
Public = (
    e.TableOpened
    | e.SeatAdded
    | e.LaneAdvanced
    | e.RollDeclared
    | e.WitnessMissed
    | e.LogBroken
    | e.LaneMoved
    | e.TableClosed
)


class _Corrected(Struct, tag="corrected"):
    seq: int


_Read = Public | e.SecretOpened | e.PartRevealed | _Corrected
_READ: dict[object, type[_Read]] = {kind.__struct_config__.tag: kind for kind in _Read.__args__}


class Shown(Struct, gc=False):
    """Any event, by the dice that it shows."""

    type: str
    dice: Faces = ()
    entered: Faces = ()
    reused: e.Reused | None = None


class Piece(Struct, gc=False):
    """A part, open or sealed."""

    to: Literal["all"] | list[str]
    digest: str | UnsetType = UNSET
    salt: str | UnsetType = UNSET
    events: list[Shown] | UnsetType = UNSET
    command: Json | None = None
    seat: str = ""


class Link(Struct, gc=False):
    """An entry, as a link of the chain."""

    seq: Annotated[int, Meta(ge=1)]
    at: int
    prev: str
    parts: list[Piece]
    hash: str


class Opened(Struct, gc=False):
    """What an open part says of dice."""

    command: Json | None
    seat: str
    secrets: list[e.SecretOpened]
    drawn: e.Dice


class Contents(Struct, gc=False):
    """An entry's parts, sorted into what the checks need."""

    # The parts as the entry's hash takes them.
    hashed: list[Json]
    digests: list[str]
    # The indexes of the sealed parts.
    sealed: list[int]
    # Only parts with a command, a secret or drawn dice.
    opened: list[Opened]
    # The faces of each roll that it shows, and those that come from earlier entries.
    faces: list[e.Dice]
    reused: list[e.Reused]
    public: list[Public]
    reveals: list[e.PartRevealed]
    # The entries that it undoes, amends or tells again.
    corrected: list[int]


def contents_of(parts: list[Json], pieces: list[Piece]) -> Contents:
    """Raises ValidationError for a part that the format does not allow."""
    contents = Contents([], [], [], [], [], [], [], [], [])
    commands = 0
    for index, piece in enumerate(pieces):
        part, to, sealed = parts[index], piece.to, piece.digest
        if to != "all" and len(to) > 1 and to != sorted(set(to)):
            raise ValidationError("a part's audience is not a sorted list of seats")
        if sealed is UNSET:
            sealed = digest(part)
            commands += piece.command is not None
            _sort(part, piece, contents)
        # Anything beside the digest would be shown without being hashed.
        elif len(part) != 2 or to == "all":
            raise ValidationError("a sealed part is for all, or has more than its digest")
        else:
            contents.sealed.append(index)
        contents.digests.append(sealed)
        contents.hashed.append({"digest": sealed, "to": to})
    if commands > 1:
        raise ValidationError("it has two commands")
    return contents


def _sort(part: Json, piece: Piece, contents: Contents) -> None:
    if piece.events is UNSET or piece.salt is UNSET:
        raise ValidationError("an open part lacks its events or its salt")
    secrets: list[e.SecretOpened] = []
    drawn: list[tuple[int, int]] = []
    for index, shown in enumerate(piece.events):
        if shown.reused:
            contents.reused.append(shown.reused)
            contents.faces.append(shown.reused.dice + shown.entered + shown.dice)
        elif shown.dice or shown.entered:
            contents.faces.append(shown.entered + shown.dice)
        drawn += shown.dice
        if shown.type not in _READ:
            continue
        event = convert(part["events"][index], _READ[shown.type])
        if type(event) is e.SecretOpened:
            secrets.append(event)
        elif type(event) is e.PartRevealed:
            contents.reveals.append(event)
        elif type(event) is _Corrected:
            contents.corrected.append(event.seq)
        elif piece.to == "all":
            contents.public.append(cast("Public", event))
        else:
            raise ValidationError(f"{shown.type} is not in a part for all")
    if secrets or drawn or piece.command is not None:
        contents.opened.append(Opened(piece.command, piece.seat, secrets, tuple(drawn)))
