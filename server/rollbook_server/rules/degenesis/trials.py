"""Rolls /test and /assist: plain, opposed, helped and extended rolls."""

from typing import Any

from msgspec.structs import replace

from rollbook_protocol.board import Option, Prompt, Tag, Value
from rollbook_protocol.events import Noted, Rolled
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import pools, questions, tasks
from rollbook_server.rules.degenesis.bonus import Bonus, read_bonus
from rollbook_server.rules.degenesis.pools import Tally
from rollbook_server.rules.degenesis.rolling import NO_BONUS, PoolRoll, pool_for
from rollbook_server.rules.degenesis.sums import read_sum
from rollbook_server.rules.degenesis.testing import Side, Trial, plan_test
from rollbook_server.rules.degenesis.turns import spend_action
from rollbook_server.rules.scene import Scene, controls, pack, unpack
from rollbook_server.rules.tags import after_action, put_tag
from rollbook_server.rules.words import Words

HELP = "Help"
_OUTCOMES = {1: "success", 0: "", -1: "failure"}
VERDICTS = {
    1: "{who} wins the opposed roll",
    0: "The opposed roll is a stalemate",
    -1: "{who} loses the opposed roll",
}
NAMELESS_VERDICTS = VERDICTS | {1: "The first pool wins", -1: "The second pool wins"}


class Challenge(Value, frozen=True):
    """An opposed roll that waits for the other side."""

    tally: Tally
    pool: str
    secret: bool = False


def run_test(scene: Scene, words: Words) -> None:
    secret = bool(words.flag("secret"))
    task = tasks.read_task(scene, words)
    trial = plan_test(scene, words)
    if task and trial.rival:
        raise words.refuse("A task is rolled against a difficulty, not against a rival.")
    if secret:
        scene.keep_secret()
    roll = _throw(scene, trial)
    who = trial.combatant.name if trial.combatant else ""
    shown = Rolled(who=who, comment=words.comment)
    rival = trial.rival
    if rival and rival.combatant and not controls(scene.seat, rival.combatant):
        # Nobody rolls for a combatant that is not theirs.
        roll.show(shown)
        options = (Option("Resist", "resist", rival.text), Option("Give way", "yield"))
        memo = pack(Challenge(roll.tally, rival.text, secret))
        scene.ask(rival.combatant.id, questions.RESIST, options, who, memo)
    elif rival:
        _oppose(scene, roll, shown, rival)
    elif trial.difficulty or not roll.tally.successes:
        roll.judge(shown, trial.difficulty or 1)
    else:
        roll.show(shown)
    if task:
        tasks.advance(scene, task, roll.tally, trial.difficulty or 1)


def assist(scene: Scene, words: Words) -> None:
    name = words.option("for")
    if name is None:
        raise words.refuse("Say whom it is for.")
    helped = scene.find(words.option("target") or name)
    trial = plan_test(scene, words)
    if trial.difficulty is None:
        raise words.refuse("This needs the difficulty of the roll that is helped.")
    if trial.combatant == helped:
        raise Refusal("bad_target", f"{helped.name} needs someone else to help.")
    difficulty = pools.helper_difficulty(trial.difficulty)
    roll = _throw(scene, trial)
    who = trial.combatant.name if trial.combatant else ""
    roll.judge(Rolled(who=who, target=helped.name, using=HELP, comment=words.comment), difficulty)
    if dice := pools.triggers_that_count(roll.tally, difficulty):
        so_far = sum(tag.value for tag in helped.tags if tag.name == HELP and not tag.off)
        put_tag(scene, helped.id, Tag(HELP, so_far + dice, "action"))
        text = "{who} has +{dice}D of help on the next roll"
        scene.tell(Noted(text, helped.name, values={"dice": so_far + dice}))


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    bonus = read_bonus(words)
    words.done()
    challenge, rival = unpack(Challenge, prompt.memo), scene.get(prompt.combatant)
    if challenge.secret:
        scene.keep_secret()
    if option == "yield" or rival.status != "active":
        scene.tell(Noted("{who} gives way", rival.name))
    else:
        side = Side(rival, challenge.pool)
        _judge(scene, prompt.other, challenge.tally, side, _resist(scene, side, bonus))


def report(rolled: Rolled) -> dict[str, Any]:
    figures = {term.label: term.value for term in rolled.result}
    return {
        "successes": figures["Successes"],
        "triggers": figures["Triggers"],
        # With nothing to beat, one success is enough.
        "success": rolled.outcome == "success" or " vs " not in rolled.reading,
        "botch": rolled.outcome == "botch",
    }


def _throw(scene: Scene, trial: Trial) -> PoolRoll:
    if trial.combatant:
        (spend_action if trial.takes_action else after_action)(scene, trial.combatant.id)
    return PoolRoll(scene, "test", trial.pool)


def _oppose(scene: Scene, roll: PoolRoll, shown: Rolled, rival: Side) -> None:
    theirs = _resist(scene, rival)
    verdict = pools.opposed(roll.tally, theirs.tally)
    roll.show(replace(shown, outcome=_OUTCOMES[verdict]), rival=theirs)
    _judge(scene, shown.who, roll.tally, rival, theirs)


def _resist(scene: Scene, rival: Side, bonus: Bonus = NO_BONUS) -> PoolRoll:
    other = rival.combatant
    pool = pool_for(other, read_sum(rival.text, other), "test", bonus)
    if other:
        after_action(scene, other.id)
    return PoolRoll(scene, "opposed test", pool)


def _judge(scene: Scene, who: str, ours: Tally, rival: Side, theirs: PoolRoll) -> None:
    verdict = pools.opposed(ours, theirs.tally)
    name = rival.combatant.name if rival.combatant else ""
    theirs.show(Rolled(who=name, target=who, outcome=_OUTCOMES[-verdict]))
    scene.tell(Noted((VERDICTS if who else NAMELESS_VERDICTS)[verdict], who))
