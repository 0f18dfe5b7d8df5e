import { useTable } from "../core/table";
import { g, t } from "../core/words";
import { useAnswer } from "../report/asking";
import { decimal, percent } from "../report/figures";
import type { RollOdds } from "./answers";
import "./odds.css";
import "./pl";

const SETTLE_MS = 150;

/** The odds of a line that is about to be sent, from what this seat may know. */
export function Chance({ line }: { line: string }) {
  const { state } = useTable();
  const { answer, waiting } = useAnswer<RollOdds>(line.startsWith("/") ? "/odds/line" : "", {
    body: { line },
    version: state.board?.combatants,
    settleMs: SETTLE_MS,
  });
  if (!answer) return null;
  const { success, mean, measure, notes } = answer;
  const chance = percent(success ?? 0);
  const about = { mean: decimal(mean ?? 0) };
  const means = {
    damage: t("about {mean} damage", about),
    successes: t("about {mean} successes", about),
    quality: "",
    total: t("about {mean} on average", about),
  };
  const note = notes.map((sentence) => g(sentence)).join(" ");
  return (
    // The old figures keep their place while new ones are asked for, so that no button moves.
    <p class={`odds-chance${waiting ? " odds-stale" : ""}`} title={note}>
      {success !== null && (
        <strong>
          {measure === "damage"
            ? t("{chance} to hit", { chance })
            : t("{chance} to succeed", { chance })}
        </strong>
      )}
      {mean !== null && means[measure] && <span>{means[measure]}</span>}
      {note && <small>{note}</small>}
    </p>
  );
}
