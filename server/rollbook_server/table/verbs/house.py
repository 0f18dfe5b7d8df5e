"""Changing the house rules in mid-game."""

from msgspec.structs import replace

from rollbook_protocol.events import Noted
from rollbook_server.rules import RuleSet, Scene, Words
from rollbook_server.table import switches


def rule(rules: RuleSet, scene: Scene, words: Words) -> None:
    name, value = switches.switch(rules, words.next("a house rule"), words.next("its setting"))
    words.done()
    _set(scene, {name: value})


def preset(rules: RuleSet, scene: Scene, words: Words) -> None:
    house = switches.preset(rules, words.next("a preset"))
    words.done()
    _set(scene, house)


def _set(scene: Scene, house: dict[str, str]) -> None:
    scene.board = replace(scene.board, house=scene.board.house | house)
    for name, value in house.items():
        scene.tell(Noted("House rule {rule} is now {value}", values={"rule": name, "value": value}))
