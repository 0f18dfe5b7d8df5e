"""Rolls one side of a test, and shows the working."""

from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_server.rules import Scene, Throw, after_action
from rollbook_server.rules.strefa_zero.base import Side
from rollbook_server.rules.strefa_zero.d10 import (
    CRITICAL_FACES,
    SIDES,
    Result,
    compare,
    roll_test,
)


def throws(scene: Scene, count: int) -> list[Throw]:
    """Typed faces are dealt out by the rules, so that 1,5 4 and 1 5 4 mean the same."""
    kept = [scene.cup.throw("test") for _ in range(min(count, scene.cup.keeps("test")))]
    if len(kept) == count:
        return kept
    faces = [face for value in scene.cup.spare() for face in value.split(",")]
    dealt = []
    for _ in range(count - len(kept) - 1):
        critical = bool(faces) and faces[0].lstrip("0") in ("", *map(str, CRITICAL_FACES))
        dealt.append(faces[: 1 + critical])
        del faces[: 1 + critical]
    return kept + [scene.cup.throw("test", typed=",".join(own)) for own in (*dealt, faces)]


def roll_side(
    scene: Scene, throw: Throw, side: Side, target: str = "", comment: str = ""
) -> Result:
    result = roll_test(side.base, throw.draw)
    face, *extra = (face for _, face in throw.reused + throw.entered + throw.drawn)
    working = f"{side.base} − {face}"
    if extra:
        working += f" {'+' if result.success else '−'} {extra[0] % SIDES}"
    outcome = "success" if result.success else "failure"
    scene.show(
        throw,
        Rolled(
            who=side.who.name if side.who else "",
            target=target,
            reading=f"d10 ≤ {side.base}",
            terms=side.terms,
            working=f"{working} = {result.quality}",
            marks=("success", *[""] * len(extra)) if result.success else (),
            total=result.quality,
            result=(Term("Base", side.base), Term("Quality", result.quality)),
            outcome=f"critical {outcome}" if result.critical else outcome,
            comment=comment,
        ),
    )
    if side.who:
        after_action(scene, side.who.id)
    return result


def tell_winner(scene: Scene, names: tuple[str, str], first: Result, second: Result) -> None:
    """A side that is a bare number has no name."""
    ahead = compare(first, second)
    winner = names[ahead < 0]
    if not ahead:
        scene.tell(Noted("The opposed test is a tie"))
    elif winner:
        scene.tell(Noted("{who} wins the opposed test", winner))
    else:
        scene.tell(Noted("The first roll wins" if ahead > 0 else "The second roll wins"))
