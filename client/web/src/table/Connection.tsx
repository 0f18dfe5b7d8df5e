import { useEffect, useState } from "preact/hooks";
import { t } from "../core/words";
import { Button } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { useLive } from "./live";

// A witness may take two seconds, which is no cause for worry.
const SLOW_MS = 2_500;

/** Says when the page is offline, and what is waiting to be sent. */
export function Connection() {
  const { session } = useLive();
  const { waiting } = session.outbox;
  const [slowOne, setSlowOne] = useState("");
  const first = waiting[0]?.name;
  useEffect(() => {
    const timer = first ? setTimeout(() => setSlowOne(first), SLOW_MS) : 0;
    return () => clearTimeout(timer);
  }, [first]);

  const trouble =
    session.status === "offline"
      ? t("Offline. Reconnecting…")
      : session.stalled
        ? t("The server cannot store it yet. Trying again…")
        : slowOne === first && t("The server is slow to answer…");
  return (
    <div role="status" class="connection">
      {trouble && (
        <div class="notice">
          <strong>
            <Icon name="warning" /> {trouble}
          </strong>{" "}
          {waiting.length > 0 && t("Waiting, and will count once:")}
          <ul class="bare">
            {waiting.map((it) => (
              <li key={it.name} class="row">
                <code class="grow">{it.line.text}</code>
                {!it.sent && (
                  <Button look="small" onClick={() => session.takeBack(it)}>
                    {t("Take back")}
                  </Button>
                )}
              </li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}
