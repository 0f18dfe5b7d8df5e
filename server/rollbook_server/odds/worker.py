"""The process in which a server's odds are worked out. It ends when its input does."""

import os
import sys
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rollbook_protocol.refusal import Refusal
from rollbook_server.odds import desk
from rollbook_server.odds.answers import Answer, RollOdds
from rollbook_server.odds.distribution import MAX_WORK, Budget
from rollbook_server.odds.fights import variants
from rollbook_server.odds.fights.forecast import forecast
from rollbook_server.odds.fights.limits import check_work, most_fights
from rollbook_server.odds.fights.matchup import Matchup
from rollbook_server.odds.fights.sampling import Run
from rollbook_server.odds.fights.studies import study, timeline
from rollbook_server.odds.lines import line_odds, past_odds
from rollbook_server.odds.questions import OfFight, OfLine, OfPastFight, OfRoll, Question, Reply
from rollbook_server.odds.spreadsheet import as_csv

# A line is answered while it is typed.
_WORK_FOR_A_LINE = MAX_WORK // 10
_BARS = 200
_USUAL_FIGHTS = 20_000
# Unless asked for more, a question takes this part of what it may.
_USUAL_SHARE = 5


def main() -> None:
    desk.step_back()
    decoder = msgspec.msgpack.Decoder(Question)
    while frame := desk.receive(sys.stdin.buffer):
        question = decoder.decode(frame)
        try:
            found = answer(question)
            reply = Reply(as_csv(found) if question.csv else msgspec.json.encode(_drawable(found)))
        except Refusal as refusal:
            reply = Reply(refusal=(refusal.code, refusal.message))
        try:
            desk.send(sys.stdout.buffer, reply)
        except BrokenPipeError:
            os._exit(0)


def answer(question: Question) -> Answer:
    match question:
        case OfLine(rules, board, seat, line):
            return line_odds(rules, board, seat, line, Budget(_WORK_FOR_A_LINE))
        case OfRoll(rules, roll):
            return past_odds(rules, roll, Budget(_WORK_FOR_A_LINE))
        case OfPastFight(steps):
            return timeline(steps, _run([step.matchup for step in steps], None, 0))
        case OfFight("fight", matchup, fights, seed):
            return forecast(matchup, _run([matchup], fights, seed))
        case OfFight():
            wanted = _variants(question)
            return study(wanted, _run(wanted.matchups, question.fights, question.seed))


def _variants(question: OfFight) -> variants.Variants:
    match question.topic:
        case "matters":
            return variants.what_matters(question.matchup, question.who)
        case "tactics":
            return variants.by_tactics(question.matchup)
        case "presets":
            return variants.by_presets(question.matchup)
        case "builds":
            return variants.each_alone(question.matchup)
    return variants.by_foes(question.matchup, question.most)


def _run(matchups: Sequence[Matchup], fights: int | None, seed: int) -> Run:
    sizes = [len(matchup.everyone) for matchup in matchups]
    if fights is None:
        fights = min(_USUAL_FIGHTS, max(1, most_fights(sizes) // _USUAL_SHARE))
    check_work(sizes, fights)
    return Run(fights, seed)


def _drawable(found: Answer) -> Answer:
    if not isinstance(found, RollOdds):
        return found
    bars, width = found.binned(_BARS)
    return replace(found, distribution=bars, bin=width)


if __name__ == "__main__":
    main()
