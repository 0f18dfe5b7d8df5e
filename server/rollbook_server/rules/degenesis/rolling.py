"""Builds a combatant's pool, and rolls it at the table."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import combat, conditions, pools
from rollbook_server.rules.degenesis.bonus import Bonus, bonus_in
from rollbook_server.rules.degenesis.house import read_house
from rollbook_server.rules.degenesis.memos import memo_of
from rollbook_server.rules.degenesis.pools import Tally
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.throws import Throw

# An action gets this round's Ego dice. It and a test use up the modifiers that last one action.
Use = Literal["action", "test", "initiative", "reflex"]

COUNTS = re.compile(r"([0-9]{1,2})S(?:([0-9]{1,2})T)?(?:([0-9]{1,2})O)?", re.IGNORECASE)
NO_BONUS = Bonus()


class Pool(NamedTuple):
    terms: tuple[Term, ...]
    # Added to what the dice show.
    successes: int = 0
    triggers: int = 0

    @property
    def size(self) -> int:
        return max(0, sum(term.value for term in self.terms))


def pool_for(
    combatant: Combatant | None, base: Iterable[Term], use: Use, bonus: Bonus = NO_BONUS
) -> Pool:
    """`base`, with all that helps or hinders the combatant now."""
    extra = []
    successes, triggers = bonus.successes, bonus.triggers
    if combatant:
        if use == "action":
            memo = memo_of(combatant)
            extra += [Term("Ego", memo.ego_dice), Term("Moving", combat.MOVING_DICE * memo.moved)]
        extra.append(Term("Trauma", -conditions.lost(combatant, "trauma")))
        for tag in combatant.tags:
            scope = conditions.scope_of(tag)
            in_time = tag.lasts != "action" or use in ("action", "test")
            if not tag.off and (scope == use or (scope == "pools" and in_time)):
                extra.append(Term(tag.name, tag.value))
                named = bonus_in(tag.name)
                successes, triggers = successes + named.successes, triggers + named.triggers
    extra.append(Term("Modifier", bonus.dice))
    return Pool((*base, *(term for term in extra if term.value)), successes, triggers)


class PoolRoll:
    """A pool that has been thrown. `show` it once its outcome is known."""

    def __init__(self, scene: Scene, what: str, pool: Pool, typed: str = "") -> None:
        self._scene = scene
        self._pool = pool
        house = read_house(scene.board.house)
        self._dice, self._automatic = pools.split_pool(pool.size, house.one_die_at_least)
        self.reading = f"{self._dice + self._automatic}D"
        self._throw = scene.cup.throw(what, typed=typed, empty=not self._dice)
        if self._throw.counts:
            self._faces = []
            thrown = _counted(self._throw, self._dice)
        else:
            self._faces = [self._throw.draw(6) for _ in range(self._dice)]
            thrown = pools.tally(self._faces)
        successes = max(0, thrown.successes + self._automatic + pool.successes)
        self.tally = Tally(successes, max(0, thrown.triggers + pool.triggers), thrown.ones)

    def show(
        self, rolled: Rolled, against: int | None = None, rival: "PoolRoll | None" = None
    ) -> None:
        """`rolled` names who and what. Its `result` follows the pool's own figures."""
        triggers = pools.triggers_that_count(self.tally, against or 0)
        added = (
            Term("Automatic successes", self._automatic),
            Term("Bonus successes", self._pool.successes),
            Term("Bonus Triggers", self._pool.triggers),
        )
        result = (
            Term("Successes", self.tally.successes),
            Term("Triggers", triggers),
            *(term for term in added if term.value),
            *rolled.result,
        )
        versus = rival.reading if rival else against
        reading = self.reading if versus is None else f"{self.reading} vs {versus}"
        marks = tuple(map(pools.mark, self._faces))
        shown = replace(rolled, reading=reading, terms=self._pool.terms, marks=marks, result=result)
        self._scene.show(self._throw, replace(shown, total=self.tally.successes))

    def judge(self, rolled: Rolled, difficulty: int) -> bool:
        """Show it against a difficulty, and say whether it succeeded."""
        outcome = pools.outcome(self.tally, difficulty)
        self.show(replace(rolled, outcome=outcome), difficulty)
        return outcome == "success"


def _counted(throw: Throw, dice: int) -> Tally:
    found = COUNTS.fullmatch(throw.counts)
    if found is None:
        problem = "is neither faces (6,5,2) nor counts (5S3T)"
    else:
        counted = Tally(*(int(number or 0) for number in found.groups()))
        if counted.triggers > counted.successes:
            problem = "has more Triggers than successes, but each 6 is both"
        elif counted.successes + counted.ones > dice:
            problem = f"does not fit: it has only {dice} {'die' if dice == 1 else 'dice'}"
            if throw.is_kept:
                problem += '. Amend it with "rolled" and the counts of the dice that stay'
        else:
            return counted
    raise Refusal("bad_dice", f'"{throw.counts[:40]}" for the {throw.what} {problem}.')
