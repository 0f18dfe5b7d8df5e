"""The fields of an entry that a checker reads. All others are only hashed."""

from typing import Annotated, Literal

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

    @property
    def faces(self) -> e.Dice:
        return (self.reused.dice if self.reused else ()) + self.entered + self.dice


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
    secrets: list[e.SecretOpened] = []
    # The events that show dice, and of those dice the drawn ones.
    shown: list[Shown] = []
    drawn: e.Dice = ()


class Contents(Struct, gc=False):
    """An entry's parts, sorted into what the checks need."""

    digests: list[str] = []
    # The indexes of the sealed parts.
    sealed: list[int] = []
    # Only parts with a command, a secret or dice.
    opened: list[Opened] = []
    public: list[Public] = []
    reveals: list[e.PartRevealed] = []
    # The entries that it undoes, amends or tells again.
    corrected: list[int] = []

    def add(self, part: Json, piece: Piece) -> None:
        """Raises ValidationError for a part that the format does not allow."""
        if piece.to != "all" and piece.to != sorted(set(piece.to)):
            raise ValidationError("a part's audience is not a sorted list of seats")
        if piece.digest is not UNSET:
            # Anything beside the digest would be shown without being hashed.
            if len(part) != 2 or piece.to == "all":
                raise ValidationError("a sealed part is for all, or has more than its digest")
            self.sealed.append(len(self.digests))
            self.digests.append(piece.digest)
            return
        if piece.events is UNSET or piece.salt is UNSET:
            raise ValidationError("an open part lacks its events or its salt")
        self.digests.append(digest(part))
        opened = Opened(piece.command, piece.seat)
        for index, shown in enumerate(piece.events):
            if shown.dice or shown.entered or shown.reused:
                opened.shown.append(shown)
                opened.drawn += shown.dice
            if shown.type not in _READ:
                continue
            event = convert(part["events"][index], _READ[shown.type])
            if isinstance(event, e.SecretOpened):
                opened.secrets.append(event)
            elif isinstance(event, e.PartRevealed):
                self.reveals.append(event)
            elif isinstance(event, _Corrected):
                self.corrected.append(event.seq)
            elif piece.to == "all":
                self.public.append(event)
            else:
                raise ValidationError(f"{shown.type} is not in a part for all")
        if opened.command is not None or opened.secrets or opened.shown:
            self.opened.append(opened)


def contents_of(parts: list[Json], pieces: list[Piece]) -> Contents:
    contents = Contents()
    for part, piece in zip(parts, pieces, strict=True):
        contents.add(part, piece)
    if len(contents.opened) > 1 and sum(p.command is not None for p in contents.opened) > 1:
        raise ValidationError("it has two commands")
    return contents
