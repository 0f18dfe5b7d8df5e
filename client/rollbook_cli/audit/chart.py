"""Each seat's luck, as bars."""

from collections.abc import Iterator

from rich.text import Text

from rollbook_client.narration import text
from rollbook_server.audit.luck import Bar, Luck, SeatLuck

_WIDTH = 40
_VERDICTS = {
    "few": ("too few to tell", "dim"),
    "ordinary": ("ordinary", "green"),
    "unusual": ("UNUSUAL", "bold red"),
}


def luck_lines(luck: Luck) -> Iterator[Text]:
    for seat in luck.seats:
        yield from _seat(seat)
        yield Text()
    if luck.seats:
        yield text("│ marks the expected count. One bar in 20 leaves its usual range.", "dim")
    if luck.entered or luck.sealed:
        left_out = f"dice typed in ({luck.entered:,}) and sealed rolls ({luck.sealed:,})"
        yield text(f"Left out: {left_out}.", "dim")
    yield text(luck.summary, "bold red" if luck.unusual else "bold")


def _seat(seat: SeatLuck) -> Iterator[Text]:
    size = f": rolls {seat.rolls:,}, dice {seat.dice:,}, "
    yield Text.assemble(text(seat.name, "bold"), size, _VERDICTS[seat.verdict])
    yield text(f"  Rolled higher than {seat.results.percentile} in 100 fair runs of these dice.")
    for die in seat.faces:
        means = f"mean {die.mean:.2f} against {die.expected_mean:g}"
        yield Text.assemble(f"  {die.dice:,} × d{die.sides}, {means}, ", _VERDICTS[die.verdict])
        if die.dice >= len(die.bars):
            yield from _bars(die.bars)
        else:
            yield text("    " + ", ".join(bar.label for bar in die.bars for _ in range(bar.count)))
    if len(seat.faces) > 1:
        yield text("  All dice")
        yield from _bars(seat.outcomes)


def _bars(bars: list[Bar]) -> Iterator[Text]:
    scale = (_WIDTH - 1) / max(1, *(max(bar.count, bar.high, bar.expected) for bar in bars))
    labels = max(len(bar.label) for bar in bars)
    counts = max(len(f"{bar.count:,}") for bar in bars)
    for bar in bars:
        cells = list(("█" * round(bar.count * scale)).ljust(_WIDTH))
        cells[round(bar.expected * scale)] = "│"
        yield Text.assemble(
            f"    {bar.label:>{labels}} ",
            ("".join(cells), "cyan"),
            f" {bar.count:>{counts},}",
            (f"  usually {bar.low:,} to {bar.high:,}", "dim"),
        )
