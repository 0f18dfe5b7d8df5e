import { useEffect } from "preact/hooks";
import { load } from "../core/storage";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { tell } from "../log/telling";
import { awaited } from "../play/turns";
import { chime } from "./chime";
import { useLive } from "./live";

const MOST_SPOKEN = 5;

/** Tells a reader who is not looking: by the tab's title, a sound, and a live region. */
export function Announcer() {
  const table = useTable();
  const { session } = useLive();
  const { state, entries } = table;
  const wanted = awaited(table).length > 0;
  const title = `${wanted ? `● ${t("Your turn")} · ` : ""}${state.name} · Rollbook`;
  useEffect(() => {
    document.title = title;
  }, [title]);
  useEffect(() => {
    if (wanted && load("sound", false)) chime();
  }, [wanted, state.board?.fight?.round]);
  const news = entries.slice(-MOST_SPOKEN).filter(({ seq }) => seq > session.watchedFrom);
  return (
    <div class="unseen" role="log" aria-live="polite" aria-label={t("Latest")}>
      {news.map((entry) => (
        <p key={entry.seq}>{tell(entry, state).join(". ")}</p>
      ))}
      {wanted && <p>{t("Your turn")}</p>}
    </div>
  );
}
