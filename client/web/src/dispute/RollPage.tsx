import { Link } from "../core/router";
import { useTable } from "../core/table";
import type { Entry } from "../core/wire";
import { clock, day, t } from "../core/words";
import { EntryView } from "../log/EntryView";
import { RollView } from "../log/RollView";
import { type Note, seatName, sumOf, toldIn } from "../log/telling";
import { CopyButton } from "../parts/controls";
import { Pending } from "../report/asking";
import { useHistory } from "../report/history";
import { NoSuchEntry } from "../report/NoSuchEntry";
import { Contest } from "./Contest";
import "./dispute.css";
import { Inquiry, LOOK_BACK } from "./inquiry";
import { Likelihood } from "./Likelihood";
import "./pl";
import { Pool } from "./Pool";
import { Limits, Recomputed, Verdict } from "./Proof";

export function RollPage({ seq }: { seq: number }) {
  const { state } = useTable();
  if (!(seq >= 1 && seq <= (state.seq ?? 0))) return <NoSuchEntry seq={seq} />;
  return <Hearing key={seq} seq={seq} />;
}

function Hearing({ seq }: { seq: number }) {
  const { access } = useTable();
  const after = Math.max(0, seq - LOOK_BACK);
  const history = useHistory(after, Infinity, (start) => new Inquiry(start, seq));
  const inquiry = history.answer;
  const shown = inquiry?.entry?.seq ?? seq;
  const base = `/t/${access.table}`;
  return (
    <div class="screen report-prose">
      <div class="row">
        <h2 class="grow">{t("Entry {seq}", { seq: shown })}</h2>
        <Link class="button small" href={`${base}/replay/${shown}`}>
          {t("Replay")}
        </Link>
        {/* The link holds no token: whoever follows it opens it from their own seat. */}
        <CopyButton look="small" text={`${location.origin}${base}/roll/${shown}`}>
          {t("Copy link")}
        </CopyButton>
      </div>
      <Pending asked={history} />
      {inquiry?.entry ? (
        <Account inquiry={inquiry} entry={inquiry.entry} checking={history.waiting} />
      ) : (
        inquiry && <p class="notice">{t("This roll is waiting for its witness.")}</p>
      )}
    </div>
  );
}

function Account(props: { inquiry: Inquiry; entry: Entry; checking: boolean }) {
  const { inquiry, entry } = props;
  const { state } = useTable();
  const { rolls, roll, parts, level, changes, before } = inquiry;
  const roller = roll?.seat ?? parts.find((part) => part.seat)?.seat ?? "";
  const who = seatName(state, roller);
  const line = `${(roll?.command ?? parts.find((part) => part.command)?.command)?.text ?? ""}`;
  const results = toldIn({ ...entry, parts }, before).filter(
    (told): told is Note => told.type === "note" && told.tone !== "heading",
  );
  const rolled = level !== "none" || rolls.length > 0;
  return (
    <>
      <Verdict {...props} />
      <section class="panel stack">
        <h3>{rolled ? t("The roll") : t("What happened")}</h3>
        <p>
          {who && <strong>{who} · </strong>}
          {day(entry.at)}, {clock(entry.at)}
        </p>
        {line.startsWith("/") && <code class="dispute-line">{line}</code>}
        {rolls.map((one, at) => (
          <div key={at} class="stack dispute-roll">
            <RollView roll={{ ...one, terms: [] }} actor={who} />
            <Pool roll={one} inquiry={inquiry} />
          </div>
        ))}
        {rolls.length > 0 && results.length > 0 && (
          <div class="field dispute-roll">
            <span class="label">{t("What came of it")}</span>
            {results.map(({ text, terms }, at) => (
              <p key={at}>
                {text} {!!terms?.length && <span class="faint">({sumOf(terms)})</span>}
              </p>
            ))}
          </div>
        )}
        {!rolled && (
          <ol class="log dispute-log">
            <EntryView entry={entry} state={state} />
          </ol>
        )}
        {level === "sealed" && <p class="faint">{t("The dice are hidden from your seat.")}</p>}
        {inquiry.corrected && (
          <p class="notice">{t("This entry was corrected later: see below.")}</p>
        )}
      </section>
      <Contest inquiry={inquiry} entry={entry} />
      {roll?.due && <Recomputed roll={roll} />}
      {rolls.length > 0 && <Likelihood rolls={rolls} />}
      <section class="panel stack">
        <h3>{t("What changed just before")}</h3>
        {changes.length ? (
          <ol class="log dispute-log">
            {changes.map((change) => (
              <EntryView key={change.seq} entry={change} state={before} />
            ))}
          </ol>
        ) : (
          <p class="faint">{t("Nothing that your seat can see.")}</p>
        )}
      </section>
      {level !== "none" && <Limits inquiry={inquiry} roller={roller} />}
    </>
  );
}
