"""Rolls in dice notation."""

from rollbook_server.rules import Scene, Words, read_notation, roll_notation
from rollbook_server.table.audiences import GM_ONLY


def roll(scene: Scene, words: Words) -> None:
    expression = read_notation(words)
    roll_notation(scene, scene.cup.throw("roll", last=True), expression)


def gm_roll(scene: Scene, words: Words) -> None:
    scene.keep_secret()
    roll(scene, words)


def blind_roll(scene: Scene, words: Words) -> None:
    scene.audience = GM_ONLY
    roll(scene, words)
