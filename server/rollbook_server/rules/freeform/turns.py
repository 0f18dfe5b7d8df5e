"""/initiative, /pass and /delay."""

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_server.notation.limits import MAX_DICE
from rollbook_server.rules import Scene, Verb, Words, controls
from rollbook_server.rules.freeform import order
from rollbook_server.rules.freeform.reading import (
    dice_are_next,
    dice_with,
    leftover,
    roll,
)
from rollbook_server.rules.freeform.sheet import stats_of


def _initiative(scene: Scene, words: Words) -> None:
    order.fight_on(scene)
    mod = words.mod()
    rollers = _rollers(scene, words)
    typed = leftover(words)
    words.done()
    rolls = [(c, dice_with(typed or stats_of(c).initiative, mod, words.comment)) for c in rollers]
    if sum(dice.dice for _, dice in rolls) > MAX_DICE:
        raise Refusal("too_many_dice", f"That is over {MAX_DICE:,} dice. Roll for one at a time.")
    for combatant, dice in rolls:
        total = roll(scene, "initiative", dice, who=combatant.name, last=len(rolls) == 1)
        score = max(-limits.NUMBER, min(total, limits.NUMBER))
        if not dice.dice:
            text = "{who} takes initiative {score}"
            scene.tell(Noted(text, combatant.name, values={"score": score}))
        order.place(scene, combatant.id, score)


def _rollers(scene: Scene, words: Words) -> list[Combatant]:
    waiting = order.yet_to_roll(scene.board)
    if words.peek() == "all":
        words.next("all")
        rollers = [c for c in waiting if controls(scene.seat, c)]
    elif words and not dice_are_next(scene, words):
        named = scene.mine(words.next("a name"))
        if named not in waiting and scene.seat.role != "gm":
            message = f"{named.name} has no initiative to roll. Only the GM can change one."
            raise Refusal("already_rolled", message)
        return [named]
    else:
        rollers = [c for c in scene.own() if c in waiting]
    if not rollers:
        message = "None of yours has initiative to roll."
        if waiting and scene.seat.role == "gm":
            message += f" To roll for {scene.names(c.id for c in waiting)}, type /initiative all."
        raise Refusal("already_rolled", message)
    return [scene.involve(c) for c in rollers]


def on_turn(scene: Scene, words: Words) -> Combatant:
    """Whoever has the turn, if this seat plays it and the next word, if any, names it."""
    fight, acting = order.fight_on(scene), order.whose_turn(scene.board)
    named = scene.mine(words.next("a name")) if words else acting
    if acting and named == acting and controls(scene.seat, acting):
        return scene.involve(acting)
    if acting:
        message = f"It is the turn of {scene.names([acting.id])}."
    elif fight.acting:
        message = f"Initiative comes first. Waiting for {scene.names(fight.acting)}."
    else:
        message = "Nobody can act. The GM may add a combatant, or type /fight end."
    raise Refusal("not_your_turn", message)


def _pass(scene: Scene, words: Words) -> None:
    acting = on_turn(scene, words)
    words.done()
    scene.tell(Noted("{who} ends the turn", acting.name))
    order.end_turn(scene, acting.id)


def _delay(scene: Scene, words: Words) -> None:
    after = words.options("after") + words.options("target")
    acting = on_turn(scene, words)
    words.done()
    waiting = order.yet_to_act(scene.board, but=acting.id)
    if after:
        other = scene.find(after[-1])
        if other not in waiting:
            raise Refusal("cannot_delay", f"{other.name} has no turn to come in this round.")
    elif in_sight := [c for c in waiting if not c.hidden]:
        other = in_sight[0]
    else:
        raise Refusal("cannot_delay", "Nobody is left to wait for in this round. Act, or /pass.")
    scene.tell(Noted("{who} waits until after {target}", acting.name, other.name))
    order.move_behind(scene, acting.id, other)


TURN_VERBS = (
    Verb(
        "initiative",
        "/initiative [NAME|all] [DICE] [mod N]",
        "Roll initiative for all of yours, or for one. Dice or a number replace the sheet's.",
        _initiative,
        aliases=("init",),
    ),
    Verb("pass", "/pass [NAME]", "End the turn.", _pass, aliases=("next",)),
    Verb(
        "delay",
        "/delay [NAME] [after NAME]",
        "Act later in the round, and keep that place.",
        _delay,
    ),
)
