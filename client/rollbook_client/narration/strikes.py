"""Which entries a later correction has struck through."""

from rich.text import Text

from rollbook_protocol.entries import Entry
from rollbook_protocol.events import Corrected

_HOW = {"undo": "undone", "amend": "amended", "redo": "redone"}


class Strikes:
    def __init__(self) -> None:
        # By seq: how it was corrected, and in which entry.
        self._struck: dict[int, tuple[str, int]] = {}

    def note(self, entry: Entry) -> list[int]:
        """The entries that this one strikes. Entries may come in any order."""
        seqs = []
        for event in entry.events:
            if isinstance(event, Corrected):
                known = [self._struck.get(event.seq, ("", 0)), (event.how, entry.seq)]
                (how, earlier), latest = sorted(known, key=lambda strike: strike[1])
                self._struck[event.seq] = latest
                seqs.append(event.seq)
                # An amendment tells the action again, and goes with it.
                if how == "amend" and earlier != latest[1]:
                    self._struck[earlier] = latest
                    seqs.append(earlier)
        return seqs

    def marked(self, seq: int, lines: list[Text]) -> list[Text]:
        if seq not in self._struck or not lines:
            return lines
        how, by = self._struck[seq]
        struck = [Text(line.plain) for line in lines]
        for line in struck:
            line.highlight_regex(r"\S.*", "dim strike")
        struck[0].append(f" ({_HOW[how]} in #{by})", "magenta")
        return struck
