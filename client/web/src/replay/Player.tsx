import { useEffect, useRef, useState } from "preact/hooks";
import { Cards } from "../board/Cards";
import { Link } from "../core/router";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { tell } from "../log/telling";
import { CopyButton } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { Pending } from "../report/asking";
import { useHistory } from "../report/history";
import { SaveRecap } from "./Downloads";
import { Recent } from "./Recent";
import { Reel, type Stretch } from "./reel";
import { Scrubber } from "./Scrubber";
import { WinChance } from "./WinChance";
import { Wounds } from "./Wounds";

// Safari allows only so many changes of address in a minute.
const ADDRESS_SETTLE_MS = 350;

export function Player({ stretch, seq }: { stretch: Stretch; seq: number }) {
  const { access, state, seat } = useTable();
  const { first, last, fight } = stretch;
  const history = useHistory(first - 1, last, (start) => new Reel(start));
  const [at, setAt] = useState(seq);
  const base = `/t/${access.table}`;

  // The address follows the scrubber a little late. That echo must not pull the scrubber back.
  const written = useRef(0);
  useEffect(() => {
    if (seq !== written.current) setAt(seq);
  }, [seq]);
  useEffect(() => {
    const show = () => {
      written.current = at;
      window.history.replaceState(null, "", `${base}/replay/${at}`);
    };
    const timer = setTimeout(show, ADDRESS_SETTLE_MS);
    return () => clearTimeout(timer);
  }, [at]);

  const reel = history.answer && history.answer.seq >= at ? history.answer : undefined;
  const step = reel?.stepOf(at) ?? 0;
  const frame = reel?.frames[step];
  const go = (to: number) => {
    const frames = reel?.frames ?? [];
    setAt(frames[Math.max(0, Math.min(to, frames.length - 1))]?.entry.seq ?? at);
  };
  const number = (state.fights ?? []).findIndex((f) => f.started === first) + 1;
  const head = state.seq ?? 0;
  return (
    <div class="screen replay">
      <div class="row">
        <Link class="button small quiet" href={`${base}/replay`} aria-label={t("All fights")}>
          <Icon name="back" />
        </Link>
        <h2 class="grow">
          {fight
            ? t("Fight {number}", { number })
            : t("Entries {first}–{last}", { first, last: Math.min(last, head) })}
        </h2>
        <CopyButton
          look="small"
          text={`${location.origin}${base}/replay/${frame?.entry.seq ?? at}`}
        >
          {t("Copy link")}
        </CopyButton>
        {fight && <SaveRecap fight={fight} />}
      </div>
      <Pending asked={{ ...history, answer: reel }} />
      {reel && !frame && !history.waiting && (
        <p class="faint">{t("Nothing that your seat can see.")}</p>
      )}
      {reel && frame && (
        <>
          <Scrubber reel={reel} step={step} go={go} />
          <p class="unseen" aria-live="polite">
            {tell(frame.entry, frame.state).join(". ")}
          </p>
          <div class="replay-stage">
            <Recent reel={reel} step={step} />
            <Cards state={frame.state} />
          </div>
          <Wounds reel={reel} step={step} go={go} />
          {fight && seat.role === "gm" && (
            <WinChance fight={fight} reel={reel} step={step} go={go} />
          )}
        </>
      )}
      <p class="row replay-ends">
        {first > 1 ? (
          <Link href={`${base}/replay/${first - 1}`}>{t("What came before")}</Link>
        ) : (
          <span />
        )}
        {last < head && <Link href={`${base}/replay/${last + 1}`}>{t("What came after")}</Link>}
      </p>
    </div>
  );
}
