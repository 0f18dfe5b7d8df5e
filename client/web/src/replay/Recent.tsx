import { useLayoutEffect, useRef } from "preact/hooks";
import { eventsOf } from "../core/fold";
import { Link } from "../core/router";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { EntryView } from "../log/EntryView";
import type { Reel } from "./reel";

const ENTRIES_SHOWN = 8;

/** The entry that the replay stands at, under the few before it. */
export function Recent({ reel, step }: { reel: Reel; step: number }) {
  const { access } = useTable();
  const pane = useRef<HTMLDivElement>(null);
  const frames = reel.frames.slice(Math.max(0, step + 1 - ENTRIES_SHOWN), step + 1);
  const now = frames.at(-1)?.entry.seq ?? 0;

  useLayoutEffect(() => {
    const newest = pane.current?.querySelector<HTMLElement>(".entry:last-child");
    pane.current?.scrollTo(0, newest?.offsetTop ?? 0);
  }, [now]);

  return (
    <div class="replay-log" ref={pane}>
      <ol class="log">
        {frames.map(({ entry, state }) => (
          <EntryView
            key={entry.seq}
            entry={entry}
            state={state}
            struck={(reel.corrected.get(entry.seq) ?? Infinity) <= now}
          >
            {eventsOf(entry).some((event) => event.type === "rolled") && (
              <Link href={`/t/${access.table}/roll/${entry.seq}`}>{t("Check this roll")}</Link>
            )}
          </EntryView>
        ))}
      </ol>
    </div>
  );
}
