"""The lines that Degenesis adds to a table's own."""

from rollbook_server.rules.degenesis import ground, healing, readying, trials, turns
from rollbook_server.rules.degenesis.attack import attack
from rollbook_server.rules.degenesis.defence import defend
from rollbook_server.rules.degenesis.initiative import initiative
from rollbook_server.rules.degenesis.mental import mental_attack
from rollbook_server.rules.ruleset import Verb

VERBS = (
    Verb(
        "test",
        "/test [NAME] POOL [vs N | vs [NAME] POOL] [mod N] [task NAME [needs N]] [action] [secret]",
        "Roll a pool, such as 8D or body+melee, against a difficulty or a rival.",
        trials.run_test,
    ),
    Verb(
        "assist",
        "/assist [NAME] POOL vs N for NAME [mod N] [action]",
        "Help with a roll: 1 harder, and each Trigger is a bonus die.",
        trials.assist,
    ),
    Verb(
        "initiative",
        "/initiative [NAME ... | all] [ego N] [mod N]",
        "Roll for this round's order. Alone, it rolls for all of yours.",
        initiative,
        aliases=("init",),
    ),
    Verb(
        "attack",
        "/attack [NAME] TARGET [with WEAPON] [range R] [salvo N] [mod N] [cutting | no-cutting]",
        "Strike or shoot, for an action.",
        attack,
        aliases=("shoot",),
    ),
    Verb(
        "mental",
        "/mental [NAME] TARGET [with POOL] [mod N]",
        "Attack someone's Ego, for an action.",
        mental_attack,
    ),
    Verb(
        "defend",
        "/defend [NAME] ask | dodge | parry | passive",
        "Choose how to meet attacks. A dodge or a parry costs an action.",
        defend,
        answers=True,
    ),
    Verb("pass", "/pass [NAME]", "Give up an action.", turns.pass_action),
    Verb("delay", "/delay [NAME] [after NAME]", "Act later in this round.", turns.delay),
    Verb("move", "/move [NAME]", "Move as part of an action: −2D, and +1 defence.", ground.move),
    Verb(
        "cover",
        "/cover [NAME] [partial | full | none]",
        "Take cover, for +1 or +4 defence, or leave it.",
        ground.cover,
    ),
    Verb(
        "surprise",
        "/surprise NAME ... | party | foes",
        "The surprised cannot spend Ego this round.",
        ground.surprise,
        gm_only=True,
    ),
    Verb("reload", "/reload [NAME] [WEAPON]", "Fill a weapon's magazine.", readying.reload),
    Verb("ready", "/ready [NAME] [WEAPON]", "Clear a jam, or recover a weapon.", readying.ready),
    Verb(
        "aid",
        "/aid [NAME] PATIENT [mod N]",
        "Give first aid, once a fight for each patient.",
        healing.first_aid,
    ),
    Verb(
        "surgery",
        "/surgery [NAME] PATIENT [mod N]",
        "Heal Trauma, outside a fight.",
        healing.surgery,
    ),
    Verb(
        "rest",
        "/rest [NAME ...] [days N]",
        "Let days pass and wounds heal. Alone, the party rests a day.",
        healing.rest,
        gm_only=True,
    ),
)
