"""Starting and ending fights, and answering what a fight asks."""

from msgspec.structs import replace

from rollbook_protocol.board import Fight, Prompt
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules import RuleSet, Scene, Words, controls, pick


def fight(rules: RuleSet, scene: Scene, words: Words) -> None:
    ending = words.flag("start", "end") == "end"
    words.done()
    if ending:
        _end(rules, scene)
    elif scene.board.fight:
        raise Refusal("fight_on", "A fight is on already. End it with /fight end.")
    elif not scene.board.combatants:
        raise Refusal("no_combatants", "There is nobody to fight. Bring them in with /add.")
    else:
        scene.set_fight(Fight(scene.seq, 1, "initiative"))
        scene.tell(Noted("A fight begins", tone="heading"))


def _end(rules: RuleSet, scene: Scene) -> None:
    if scene.board.fight is None:
        raise Refusal("no_fight", "No fight is on. Start one with /fight.")
    rules.end_fight(scene)
    scene.board = replace(scene.board, fight=None, prompts=())
    for combatant in scene.board.combatants.values():
        scene.change(combatant.id, tags=tuple(tag for tag in combatant.tags if not tag.lasts))
    scene.tell(Noted("The fight is over", tone="heading"))


def answer(rules: RuleSet, scene: Scene, words: Words) -> None:
    prompt = _prompt_meant(scene, words)
    scene.involve(scene.get(prompt.combatant))
    option = pick(words.next("an answer"), prompt.options, lambda o: o.text, "answer")
    scene.withdraw(prompt)
    rules.answer(scene, prompt, option.text, words)


def _prompt_meant(scene: Scene, words: Words) -> Prompt:
    asked = [p for p in scene.board.prompts if controls(scene.seat, scene.get(p.combatant))]
    if not asked:
        raise Refusal("no_prompt", "Nothing is being asked of you.")
    typed = words.peek()
    fitting = [p for p in asked if typed and any(o.text.startswith(typed) for o in p.options)]
    if len({p.combatant for p in fitting}) > 1:
        names = scene.names(p.combatant for p in fitting)
        raise words.refuse(f"Say who answers: {names}.")
    if fitting:
        return fitting[0]
    if len(asked) == 1 and len(words) == 1:
        return asked[0]
    combatant = scene.mine(words.next("an answer"))
    for prompt in asked:
        if prompt.combatant == combatant.id:
            return prompt
    raise Refusal("no_prompt", f"Nothing is being asked of {combatant.name}.")
