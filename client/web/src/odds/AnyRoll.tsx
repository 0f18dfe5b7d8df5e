import { useState } from "preact/hooks";
import { capital, g, t } from "../core/words";
import { Button, Field } from "../parts/controls";
import { submitted } from "../parts/hooks";
import { Pending, useAnswer } from "../report/asking";
import { percent } from "../report/figures";
import type { RollOdds } from "./answers";
import { Gist } from "./Chance";
import { Histogram } from "./Histogram";

export function AnyRoll() {
  const [line, setLine] = useState("");
  const asked = useAnswer<RollOdds>(line && "/odds/line", { body: { line } });
  const odds = asked.answer;
  const ask = submitted((field) => {
    const typed = field("roll");
    setLine(!typed || typed.startsWith("/") ? typed : `/roll ${typed}`);
  });
  return (
    <section class="panel stack" aria-busy={asked.waiting}>
      <h3>{t("Any roll")}</h3>
      <form class="row report-form" onSubmit={ask}>
        <Field label={t("Dice, or a whole line")}>
          <input name="roll" placeholder="4d6kh3" autocomplete="off" autocapitalize="off" />
        </Field>
        <Button>{t("Work it out")}</Button>
      </form>
      <Pending asked={asked} />
      {odds && (
        <>
          <p class="odds-gist" role="status">
            <span>{odds.reading}</span>
            <Gist odds={odds} />
          </p>
          <Histogram odds={odds} />
          {odds.figures.length > 0 && (
            <p class="odds-gist">
              {odds.figures.map(({ label, chance }) => (
                <span key={label}>{`${capital(g(label))} ${percent(chance, 1)}`}</span>
              ))}
            </p>
          )}
        </>
      )}
    </section>
  );
}
