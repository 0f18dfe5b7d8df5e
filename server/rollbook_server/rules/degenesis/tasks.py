"""Extended tasks add up successes and Triggers over many rolls, by anyone."""

from msgspec.structs import replace

from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name, plain
from rollbook_server.rules.degenesis.memos import Task, ledger_of, record
from rollbook_server.rules.degenesis.pools import Tally
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.words import Words

MOST_TASKS = 50


def read_task(scene: Scene, words: Words) -> Task | None:
    """`task NAME [needs N]`. The number opens a task, or changes what an open one needs."""
    name, needs = words.option("task"), words.number("needs")
    if name is None:
        if needs is not None:
            raise words.refuse('"needs" goes with "task NAME".')
        return None
    name, tasks = clean_name(name, "A task's name"), ledger_of(scene).tasks
    task = next((task for task in tasks if plain(task.name) == plain(name)), None)
    if task and needs is None:
        return task
    if needs is None or needs < 1:
        raise words.refuse("Say how many successes the task takes, as in: needs 10.")
    if task is None and len(tasks) >= MOST_TASKS:
        raise Refusal("too_many", f"At most {MOST_TASKS} tasks can be open. Finish one first.")
    return replace(task, needs=needs) if task else Task(name, needs)


def advance(scene: Scene, task: Task, rolled: Tally, difficulty: int) -> None:
    others = tuple(other for other in ledger_of(scene).tasks if other.name != task.name)
    if rolled.successes >= difficulty:
        successes, triggers = task.successes + rolled.successes, task.triggers + rolled.triggers
        task = replace(task, successes=successes, triggers=triggers)
    done = task.successes >= task.needs
    record(scene, tasks=others if done else (*others, task))
    text = "{task}: {successes} of {needs} successes, Triggers {triggers}"
    if done:
        text = "{task} is done: {successes} of {needs} successes, Triggers {triggers}"
    figures = {"successes": task.successes, "needs": task.needs, "triggers": task.triggers}
    scene.tell(Noted(text, values={"task": task.name, **figures}))
