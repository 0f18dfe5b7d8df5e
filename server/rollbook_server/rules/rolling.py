"""Dice notation at a table."""

from rollbook_protocol.events import Rolled
from rollbook_server import notation
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.throws import Throw
from rollbook_server.rules.words import Words


def read_notation(words: Words) -> notation.Expression:
    """The rest of the line as dice, with any `mod` that an amendment added."""
    text = words.rest()
    if not text:
        raise words.refuse("This needs dice, such as 2d6+3.")
    expression = notation.parse(text)
    if mod := words.mod():
        # In front, so that it stays on the dice's side of a comparison.
        comment = f" # {expression.comment}" if expression.comment else ""
        expression = notation.parse(f"{mod} + {expression.reading}{comment}")
    words.done()
    return expression


def roll_notation(
    scene: Scene, throw: Throw, expression: notation.Expression, who: str = "", target: str = ""
) -> int:
    """Roll, show the roll, and give its total."""
    outcome = notation.roll(expression, throw.draw)
    marks = tuple(face.mark for face in outcome.faces)
    scene.show(
        throw,
        Rolled(
            who=who,
            target=target,
            reading=expression.reading,
            working=outcome.working,
            marks=marks if any(marks) else (),
            total=outcome.total,
            outcome="capped" if outcome.capped else "",
            comment=expression.comment,
        ),
    )
    return outcome.total
