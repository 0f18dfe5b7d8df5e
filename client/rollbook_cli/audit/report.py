"""An audit, in words."""

from collections.abc import Iterator

from rich.text import Text

from rollbook_client.narration import text, told
from rollbook_protocol.proof import Problem
from rollbook_server.audit.report import Account, Listing, Outcome, Report

_SHOWN = 5

_OUTCOMES = {
    "passed": ("passed", "bold green"),
    "partly": ("in part", "bold yellow"),
    "unchecked": ("not checked", "bold yellow"),
    "failed": ("FAILED", "bold red"),
}
_UNCHECKED = {
    "stopped": "The rules were not checked from",
    "other_rules": "Decided by another version of the rules, which is not tampering",
    "other_result": "Of those, lines that this version would decide otherwise",
    "sealed_line": "Lines sealed from this copy",
    "unseen_board": "Lines that rest on what this copy cannot see (their sums were checked)",
    "dice": "Dice",
}
_REMARKS = {
    "broken": "The server says that it LOST ENTRIES, which can undo a roll",
    "missed_witness": "Rolled without the witness who was asked",
    "unwitnessed": "The GM's rolls with no witness, which a GM who hosts could have picked",
    "void": "Rolls made void",
    "disputed": "Disputes",
    "ruled": "Rulings",
    "override": "Overrides",
    "undone": "Undone",
    "amended": "Amended",
    "retold": "Changed by a correction of an earlier entry",
    "entered": "Dice typed in, of which nothing is proved",
    "unrevealed": "Hidden rolls, never revealed",
    "hidden_change": "Points lost with no roll or blow that this copy shows",
    "house_rule": "House rules changed",
    "new_link": "Seats given a new link, which the GM has seen",
}
_LEVELS = {
    "entered": "A person typed these dice in. That shows who and when, and nothing of the dice.",
    "reused": "A correction used these dice again. Their proof is that of the entry they are from.",
    "committed": "Neither the roller alone nor the host alone could choose these dice. "
    "A roller who also runs the server could.",
    "witnessed": "Nobody could choose these dice, not even a roller who runs the server, "
    "if the witness was there and did not help.",
}


def report_lines(report: Report, everything: bool = False) -> Iterator[Text]:
    copy = "a whole copy" if report.seat == "s1" else "a copy with sealed parts"
    size = f"{_count(report.entries, 'entry', 'entries')}, {_count(report.rolls, 'roll')}"
    yield Text.assemble(text(report.name or report.table, "bold"), f": {size}, {copy}")
    yield Text()
    yield from _verdicts(report)
    yield from _problems(report.problems, len(report.problems) if everything else 4 * _SHOWN)
    yield from _section("Not checked", _UNCHECKED, report.unchecked, everything)
    if report.unchecked.keys() & {"sealed_line", "unseen_board"}:
        yield text("  The GM's export settles these: rollbook audit THEIRS --receipt YOURS", "dim")
    yield from _section("Allowed, but worth a look", _REMARKS, report.remarks, everything)
    yield Text()
    if report.witnesses:
        counts = ", ".join(f"{name} {count:,}" for name, count in report.witnesses.items())
        yield text(f"Rolls witnessed by {counts}. Only they can say that they were there.")
    if report.ok:
        yield text(f"Entry {report.entries} has hash {report.hash[:16]} in every true copy.", "dim")
    yield _conclusion(report)


def account_lines(report: Report, roll: Account) -> Iterator[Text]:
    yield text(f"Roll #{roll.seq} by {roll.name}: {roll.line}".removesuffix(": "), "bold")
    for rolled in roll.rolls:
        yield from (Text("  ") + line for line in told(rolled))
    yield Text()
    for label, value in (
        ("The server's promise", roll.commitment),
        ("The secret it kept", roll.secret),
        ("The roller's nonce", roll.nonce),
        (f"{roll.witness_name}'s answer", "" if roll.missed else roll.witness),
    ):
        if value:
            yield Text.assemble(text(f"  {label:<22} "), text(value, "dim"))
    if roll.missed:
        yield text(
            f"{roll.witness_name} was asked to witness it, and is logged as silent.", "yellow"
        )
    own = [problem for problem in report.problems if problem.seq == roll.seq]
    if not own:
        if roll.proven:
            yield text("Computed again from these, the dice come out the same.", "green")
        elif roll.secret or roll.sealed:
            yield text("This copy cannot check the dice. The GM can /reveal the roll.", "yellow")
        if roll.proven or not (roll.secret or roll.sealed):
            yield text(_LEVELS[roll.level])
    for kind, listing in report.remarks.items():
        for item in listing.items:
            if kind != "entered" and item.about == roll.seq:
                yield text(f"{_REMARKS[kind]}: #{item.seq} {item.text}", "yellow")
    yield from _problems(own or report.problems, _SHOWN)
    yield Text()
    yield _conclusion(report)


def _verdicts(report: Report) -> Iterator[Text]:
    def row(name: str, outcome: Outcome, detail: str) -> Text:
        word, style = _OUTCOMES[outcome]
        first = next((p for p in report.problems if p.verdict == name.lower()), None)
        detail = f"first at entry {first.seq}" if first else detail
        return Text.assemble(f"  {name:<7}", (f"{word:<13}", style), detail)

    verdicts = report.verdicts
    seed = "; the seed is the one promised" if report.closed else ""
    yield row("Chain", verdicts.chain, "unbroken, and signed by the table")
    yield row("Dice", verdicts.dice, f"{report.proven:,} of {report.rolls:,} computed again{seed}")
    yield row("Rules", verdicts.rules, f"{_count(report.decided, 'line')} decided again")


def _problems(problems: list[Problem], most: int) -> Iterator[Text]:
    if problems:
        yield Text()
        yield text("Problems", "bold red")
    for problem in problems[:most]:
        yield text(f"  Entry {problem.seq} ({problem.verdict}): {problem.message}", "red")
    if len(problems) > most:
        yield text(f"  and {len(problems) - most:,} more, which --all lists", "red")


def _section(
    heading: str, titles: dict[str, str], listings: dict[str, Listing], everything: bool
) -> Iterator[Text]:
    if listings:
        yield Text()
        yield text(heading, "bold")
    for kind, title in titles.items():
        if (listing := listings.get(kind)) is None:
            continue
        worded = any(item.text for item in listing.items)
        items = listing.items if everything else listing.items[: _SHOWN if worded else 2 * _SHOWN]
        more = [f"and {listing.count - len(items):,} more"] if listing.count > len(items) else []
        yield text(f"  {title} ({listing.count:,})", "bold yellow" if kind == "broken" else "")
        rows = [f"#{item.seq} {item.text}".rstrip() for item in items] + more
        for row in rows if worded else [" ".join(rows)]:
            yield text(f"    {row}", "dim")


def _conclusion(report: Report) -> Text:
    if not report.ok:
        return text("The audit FAILED: do not trust this log.", "bold red")
    if {report.verdicts.dice, report.verdicts.rules} == {"passed"}:
        return text("The audit passed.", "bold green")
    return text("The audit passed, in all that could be checked.", "bold green")


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
