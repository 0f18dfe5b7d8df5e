"""Lines about the table and its log, not about the game."""

from rollbook_protocol.entries import Part
from rollbook_protocol.events import Disputed, Event, Noted, Ruled, Said, SeatRemoved
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat, State
from rollbook_server.rules import Scene, Words, pick, rule_set
from rollbook_server.rules.throws import Cup, Draw
from rollbook_server.table.audiences import board_parts, told_parts
from rollbook_server.table.book import Book
from rollbook_server.table.moves import settle


def for_all(*events: Event) -> list[Part]:
    return [Part("all", events=events)]


def entry_number(state: State, words: Words) -> int:
    typed = words.next("the number of an entry").removeprefix("#")
    if not (typed.isascii() and typed.isdigit() and 1 <= int(typed) <= state.seq):
        raise Refusal("no_entry", f'There is no entry "{typed}". They go from 1 to {state.seq}.')
    return int(typed)


def chat(seat: Seat, text: str) -> list[Part]:
    if not text.strip():
        raise Refusal("empty_line", "The line is empty. Type a message, or /help.")
    return for_all(Said(seat.id, seat.name, text.strip()))


def dispute(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    return for_all(Disputed(entry_number(book.state, words), seat.id, seat.name, words.rest()))


def ruling(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    seq, text = entry_number(book.state, words), words.rest()
    if not text:
        raise words.refuse("This needs the ruling.")
    return for_all(Ruled(seq, text))


def reveal(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    """The dealer adds the parts themselves, which it takes from the store."""
    seq = entry_number(book.state, words)
    words.done()
    return for_all(Noted("The GM reveals the roll of entry {seq}", values={"seq": seq}))


def close(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    """The dealer adds the seed."""
    words.done()
    return for_all()


def kick(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    state = book.state
    players = [s for s in state.seats.values() if s.role == "player" and not s.removed]
    words.join_names(player.name for player in players)
    player = pick(words.next("a player"), players, lambda s: s.name, "player")
    words.done()
    scene = Scene(state.board, seat, state.seq + 1, Cup(draw))
    for combatant in state.board.combatants.values():
        if combatant.owner == player.id:
            scene.change(combatant.id, owner="")
    if scene.board is not state.board:
        settle(rule_set(state.rules), state.board, scene)
    return [
        *for_all(SeatRemoved(player.id, player.name)),
        *told_parts(state.board, scene),
        *board_parts(state.board, scene.board),
    ]
