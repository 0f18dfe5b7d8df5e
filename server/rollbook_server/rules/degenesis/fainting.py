"""Whoever faints has one chance a fight to come round, at the end of the next round."""

from rollbook_protocol.board import Option, Prompt
from rollbook_protocol.events import Noted, Rolled
from rollbook_server.rules.degenesis import questions
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.character import sheet_of, total
from rollbook_server.rules.degenesis.memos import memo_of, remember
from rollbook_server.rules.degenesis.rolling import PoolRoll, pool_for
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.words import Words

WAKING_DIFFICULTY = 2
WAKING_EGO = 1


def note_the_fainted(scene: Scene, round: int) -> None:
    for combatant in scene.board.combatants.values():
        out = combatant.status == "unconscious"
        if out != bool(memo_of(combatant).fainted):
            remember(scene, combatant.id, fainted=round if out else 0)


def offer_waking(scene: Scene, round: int) -> bool:
    """Ask those whose chance has come, and say whether there were any."""
    asked = False
    for combatant in scene.board.combatants.values():
        memo, pool = memo_of(combatant), sheet_of(combatant).mental_defence_pool()
        if 0 < memo.fainted < round and not memo.roused and total(pool):
            hint = f"{pool_for(combatant, pool, 'reflex').size}D"
            options = (Option("Roll", "wake", hint), Option("Stay down", "stay"))
            scene.ask(combatant.id, questions.WAKE, options)
            remember(scene, combatant.id, roused=True)
            asked = True
    return asked


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    bonus = read_bonus(words)
    words.done()
    combatant = scene.get(prompt.combatant)
    if combatant.status != "unconscious":
        return
    if option == "stay":
        scene.tell(Noted("{who} stays down", combatant.name))
        return
    pool = pool_for(combatant, sheet_of(combatant).mental_defence_pool(), "reflex", bonus)
    if PoolRoll(scene, "mental defence", pool).judge(Rolled(who=combatant.name), WAKING_DIFFICULTY):
        scene.set_track(combatant.id, "ego", WAKING_EGO)
        scene.tell(Noted("{who} comes round", combatant.name, tone="heal"))
