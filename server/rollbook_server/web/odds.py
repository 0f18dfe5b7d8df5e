"""Odds at a table. They are worked out in other processes, from the asking seat's own view."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_protocol import limits
from rollbook_protocol.entries import copy_for, read_entry
from rollbook_protocol.events import Rolled
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State, fold
from rollbook_server.odds.desk import Desk
from rollbook_server.odds.fights.limits import MAX_FIGHTS, MAX_SEED, check_work
from rollbook_server.odds.fights.matchup import Tactics, against_encounter, as_it_stands
from rollbook_server.odds.fights.steps import Steps
from rollbook_server.odds.questions import OfFight, OfLine, OfPastFight, OfRoll, Question, Topic
from rollbook_server.rules import rule_set
from rollbook_server.table.switches import preset
from rollbook_server.web import shelf
from rollbook_server.web.access import Visitor, body, visitor

# Two desks, so that a player's chance to hit never waits for a GM's study.
_ROLLS = Desk(waiting=200, waiting_a_table=30, seconds=60)
_FIGHTS = Desk(waiting=12, waiting_a_table=4, seconds=120)
# About a millisecond of folding, after which live play has its turn.
_ENTRIES_AT_A_TIME = 20

_Name = Annotated[str, Meta(max_length=limits.LINE_CHARS)]


class _Line(Struct, forbid_unknown_fields=True):
    line: _Name


class _Roll(Struct, forbid_unknown_fields=True):
    roll: Rolled


class _Fight(Struct, forbid_unknown_fields=True):
    encounter: _Name | None = None
    tactics: Tactics = Tactics()
    foe_tactics: Tactics = Tactics()
    preset: _Name | None = None
    fights: Annotated[int, Meta(ge=1, le=MAX_FIGHTS)] | None = None
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    who: _Name = ""
    by: Literal["tactics", "presets"] = "tactics"
    most: Annotated[int, Meta(ge=0, le=limits.NUMBER)] = 6


class _PastFight(Struct, forbid_unknown_fields=True):
    fight: int | None = None


async def _line(request: Request) -> Response:
    caller, line = await visitor(request), (await body(request, _Line)).line
    board = replace(caller.state.board, encounters=())
    return await _ask(request, _ROLLS, OfLine(caller.state.rules, board, caller.seat, line))


async def _rolled(request: Request) -> Response:
    caller, roll = await visitor(request), (await body(request, _Roll)).roll
    if any(abs(term.value) > limits.NUMBER * limits.NUMBER for term in roll.result):
        raise Refusal("bad_request", "That is no roll from a log.")
    shown = Rolled(reading=roll.reading, result=roll.result)
    return await _ask(request, _ROLLS, OfRoll(caller.state.rules, shown))


def _fight_route(name: str, topic: Topic | None) -> Route:
    async def respond(request: Request) -> Response:
        board, wish = (await _gm(request)).state.board, await body(request, _Fight)
        if wish.preset:
            board = replace(board, house=board.house | preset(rule_set("degenesis"), wish.preset))
        matchup = (
            against_encounter(board, wish.encounter) if wish.encounter else as_it_stands(board)
        )
        matchup = replace(matchup, tactics=wish.tactics, foe_tactics=wish.foe_tactics)
        check_work(len(matchup.everyone), wish.fights or 1)
        question = OfFight(topic or wish.by, matchup, wish.fights, wish.seed, wish.who, wish.most)
        return await _ask(request, _FIGHTS, question)

    return _route(name, respond)


async def _timeline(request: Request) -> Response:
    caller, wanted = await _gm(request), (await body(request, _PastFight)).fight
    fights = [fight for fight in caller.state.fights if wanted in (None, fight.started)]
    if not fights:
        raise Refusal("no_odds", "This table has had no such fight.")
    state, steps = State(), Steps(fights[-1].started)
    async for page in shelf.pages(
        caller.store, caller.table, 0, fights[-1].ended or caller.state.seq
    ):
        for stored in page:
            entry = read_entry(copy_for(caller.seat.id, stored))
            before, state = state, fold(state, entry)
            steps.add(entry, before, state)
            if entry.seq % _ENTRIES_AT_A_TIME == 0:
                await asyncio.sleep(0)
    if not steps.steps:
        raise Refusal("no_odds", "That fight never had two sides.")
    return await _ask(request, _FIGHTS, OfPastFight(steps.steps))


async def _gm(request: Request) -> Visitor:
    caller = await visitor(request)
    if caller.seat.role != "gm":
        raise Refusal("gm_only", "The odds of a fight need the foes' sheets: only the GM may ask.")
    if caller.state.rules != "degenesis":
        raise Refusal("no_odds", "Only Degenesis has rules from which to play a whole fight.")
    return caller


async def _ask(request: Request, desk: Desk, question: Question) -> Response:
    csv = request.query_params.get("format") == "csv"
    found = await desk.ask(request.path_params["table"], replace(question, csv=csv))
    if not csv:
        return Response(found, media_type="application/json")
    headers = {"content-disposition": 'attachment; filename="odds.csv"'}
    return Response(found, headers=headers, media_type="text/csv")


def _route(name: str, respond: Callable[[Request], Awaitable[Response]]) -> Route:
    return Route("/api/tables/{table}/odds/" + name, respond, methods=["POST"])


routes = [
    _route("line", _line),
    _route("rolled", _rolled),
    _fight_route("fight", "fight"),
    _fight_route("matters", "matters"),
    _fight_route("compare", None),
    _fight_route("sweep", "sweep"),
    _route("timeline", _timeline),
]
