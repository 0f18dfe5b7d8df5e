"""The combatants, with their bars, in the order of play."""

from rich.cells import set_cell_size
from rich.text import Text

from rollbook_client.narration.entries import title
from rollbook_client.narration.safe import harmless, text
from rollbook_protocol.board import Combatant, Tag, Track, Turn
from rollbook_protocol.state import State

BAR = 10
_HEALTH = {"unhurt": "green", "hurt": "yellow", "badly hurt": "red"}


def headline(state: State) -> str:
    """The round, and whom play is waiting for."""
    board, fight = state.board, state.board.fight

    def names(ids: list[str] | tuple[str, ...]) -> str:
        return ", ".join(board.combatants[id].name for id in ids if id in board.combatants)

    if state.closed:
        return "The table is closed"
    asked = names([prompt.combatant for prompt in board.prompts])
    if fight is None:
        return f"{asked} to answer" if asked else "No fight"
    if asked:
        return f"Round {fight.round}: {asked} to answer"
    task = "roll initiative" if fight.phase == "initiative" else "act"
    acting = names(fight.acting)
    return f"Round {fight.round}: {acting} to {task}" if acting else f"Round {fight.round}"


def board_lines(state: State) -> list[Text]:
    board, fight = state.board, state.board.fight
    turns = {turn.combatant: turn for turn in fight.order} if fight else {}
    acting = fight.acting if fight else ()
    lines: list[Text] = []
    for id in dict.fromkeys([*turns, *board.combatants]):
        if combatant := board.combatants.get(id):
            owner = state.seats[combatant.owner].name if combatant.owner in state.seats else ""
            lines.append(_name(combatant, turns.get(id), id in acting, owner))
            lines += [_bar(track) for track in combatant.tracks]
            if not combatant.tracks and combatant.status == "active":
                lines.append(text(f"  {combatant.health}", _HEALTH.get(combatant.health, "")))
            if combatant.tags:
                lines.append(text(f"  {', '.join(map(_tag, combatant.tags))}", "magenta"))
    return lines


def _name(combatant: Combatant, turn: Turn | None, acting: bool, owner: str) -> Text:
    down = combatant.status != "active"
    style = "dim" if down else "bold cyan" if combatant.side == "party" else "bold"
    notes = [owner, "hidden" if combatant.hidden else ""]
    if turn and turn.score is not None and not down:
        notes += [f"init {turn.score}", f"{turn.actions} left" if turn.actions else ""]
    return Text.assemble(
        ("▶ " if acting else "  ", "bold yellow"),
        text(combatant.name, f"{style} reverse" if acting else style),
        (f" {combatant.status}" if down else "", "bold red"),
        text(f" {', '.join(filter(None, notes))}".rstrip(), "dim"),
    )


def _bar(track: Track) -> Text:
    share = min(max(track.left / track.max, 0), 1) if track.max > 0 else 0
    # The last point shows, and so does the first wound.
    full = BAR if share == 1 else min(max(round(share * BAR), share > 0), BAR - 1)
    colour = "green" if share > 1 / 2 else "yellow" if share > 1 / 4 else "red"
    return Text.assemble(
        f"  {set_cell_size(harmless(title(track.name)), 9)} ",
        ("█" * full, colour),
        ("░" * (BAR - full), "dim"),
        f" {track.left}/{track.max}",
    )


def _tag(tag: Tag) -> str:
    value = f" {tag.value:+}" if tag.value else ""
    lasts = f"{tag.rounds} rd" if tag.lasts == "rounds" else tag.lasts
    note = "off" if tag.off else lasts
    return f"{tag.name}{value} ({note})" if note else f"{tag.name}{value}"
