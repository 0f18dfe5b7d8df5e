"""The verbs that change the board or roll dice in every game."""

from functools import cache, partial

from rollbook_server.rules import RuleSet, Verb
from rollbook_server.table.verbs import arrivals, cast, conditions, dice, fight, house


@cache
def scene_verbs(rules: RuleSet) -> dict[str, Verb]:
    """By name and by alias. A game's own verb takes the place of a common one."""
    common = [
        Verb(
            "roll", "/roll 2d6+3 # comment", "Roll dice for all to see.", dice.roll, False, ("r",)
        ),
        Verb("gmroll", "/gmroll DICE", "Roll for yourself and the GM.", dice.gm_roll),
        Verb("blindroll", "/blindroll DICE", "Roll for the GM alone.", dice.blind_roll),
        Verb(
            "add",
            "/add SHEET [x3] [as NAME] [for PLAYER] [side party] [hidden]",
            "Add a combatant from an example or a sheet file.",
            partial(arrivals.add, rules),
        ),
        Verb(
            "sheet",
            "/sheet NAME FILE",
            "Replace a sheet and keep the wounds.",
            partial(arrivals.replace_sheet, rules),
        ),
        Verb("remove", "/remove NAME", "Take a combatant off the table.", cast.remove, True),
        Verb("rename", "/rename NAME NEW", "Give a combatant another name.", cast.rename),
        Verb("give", "/give NAME PLAYER|gm", "Hand a combatant to a player.", cast.give, True),
        Verb("side", "/side NAME party|foes", "Say whose side it is on.", cast.side, True),
        Verb("hide", "/hide NAME", "Hide a combatant from the players.", cast.hide, True),
        Verb("show", "/show NAME", "Reveal a hidden combatant.", cast.show, True),
        Verb("set", "/set NAME TRACK LEFT", "Override the points left.", cast.set_track, True),
        Verb(
            "tag",
            "/tag NAME CONDITION [rounds N|fight]",
            "Add a condition.",
            partial(conditions.tag, rules),
        ),
        Verb(
            "mod",
            "/mod NAME LABEL N [action|round|rounds N|fight]",
            "Add a named modifier.",
            partial(conditions.mod, rules),
        ),
        Verb(
            "toggle",
            "/toggle NAME LABEL",
            "Switch a modifier off or on.",
            partial(conditions.toggle, rules),
        ),
        Verb(
            "untag",
            "/untag NAME LABEL",
            "Remove a condition or modifier.",
            partial(conditions.untag, rules),
        ),
        Verb("fight", "/fight [end]", "Start or end a fight.", partial(fight.fight, rules), True),
        Verb("answer", "/answer [NAME] OPTION", "Answer a prompt.", partial(fight.answer, rules)),
        Verb(
            "encounter",
            "/encounter save|load|delete NAME [hidden]",
            "Put the foes aside for later, or bring them in.",
            arrivals.encounter,
            True,
        ),
        Verb("house", "/house RULE VALUE", "Set a house rule.", partial(house.rule, rules), True),
        Verb("preset", "/preset NAME", "Set several at once.", partial(house.preset, rules), True),
    ]
    return {name: verb for verb in (*common, *rules.verbs) for name in (verb.name, *verb.aliases)}
