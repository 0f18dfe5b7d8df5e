"""From a sheet file, an example or a few typed words to a combatant."""

from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant, Tag, Track
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name, plain
from rollbook_server import sheets
from rollbook_server.rules import RuleSet, Words, pick

_Tags = Annotated[list[Tag], msgspec.Meta(max_length=limits.TAGS)]


def read_character(
    rules: RuleSet, file: tuple[str, str], what: str, words: Words
) -> tuple[Combatant, tuple[str, ...]]:
    """A combatant with no id yet, and the sheet's warnings. `file` is a name and a text."""
    source, content = file[0] or what or "sheet", file[1]
    # "/add Wolf hp 11" describes a wolf of its own, in a game that has sketches.
    if not any(file) and not (words and type(rules).sketch is not RuleSet.sketch):
        content = rules.examples.get(plain(what), "")
    data = sheets.load(source, content) if content or any(file) else rules.sketch(what, words)
    words.done()
    try:
        return _combatant(rules, data)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{source}: {refusal.message}") from None


def _combatant(rules: RuleSet, data: dict[str, Any]) -> tuple[Combatant, tuple[str, ...]]:
    game = str(data.pop("rules", rules.name))
    if plain(game.replace("-", " ").replace("_", " ")) != rules.name.replace("-", " "):
        raise Refusal("bad_sheet", f'rules is "{game[:60]}", but this table plays {rules.name}.')
    left, tags = data.pop("left", {}), data.pop("tags", [])
    sheet = rules.read_sheet(data)
    tracks = _wounded(sheet.tracks, left)
    combatant = Combatant("", sheet.name, tracks=tracks, tags=_tags(tags), sheet=sheet.text)
    return combatant, sheet.warnings


def _wounded(tracks: tuple[Track, ...], left: object) -> tuple[Track, ...]:
    if not isinstance(left, dict):
        raise Refusal("bad_sheet", "left must be a table of tracks and their points left.")
    points = {}
    for name, value in left.items():
        track = pick(name, tracks, lambda t: t.name, "track")
        digits = str(value).strip()
        if (
            not (digits.isascii() and digits.isdigit() and len(digits) < 10)
            or int(digits) > track.max
        ):
            raise Refusal("bad_sheet", f"left.{name} must be a number from 0 to {track.max}.")
        points[track.name] = int(digits)
    return tuple(replace(track, left=points.get(track.name, track.left)) for track in tracks)


def _tags(saved: object) -> tuple[Tag, ...]:
    if isinstance(saved, list):
        saved = [
            {plain(key): value for key, value in tag.items()}
            if isinstance(tag, dict)
            else {"name": tag}
            for tag in saved
        ]
    try:
        tags: list[Tag] = msgspec.convert(saved, _Tags, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_sheet", f"tags is not a list of conditions: {error}.") from None
    if any(max(abs(tag.value), abs(tag.rounds)) > limits.NUMBER for tag in tags):
        raise Refusal("bad_sheet", f"A number in tags is beyond {limits.NUMBER:,}.")
    return tuple(replace(tag, name=clean_name(tag.name, "A tag's name")) for tag in tags)
