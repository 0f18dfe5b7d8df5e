import { useState } from "preact/hooks";
import { Refusal } from "../core/refusal";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { Chips } from "../parts/controls";
import { Pending, useAnswer } from "../report/asking";
import { AnyRoll } from "./AnyRoll";
import type { Forecast } from "./answers";
import { Csv } from "./Csv";
import { ForecastView } from "./ForecastView";
import "./odds.css";
import "./pl";
import { Studies } from "./Studies";
import { type Tactics, TacticsForm } from "./TacticsForm";

const SETTLE_MS = 250;

/** For the GM alone, since the odds of a fight come from the foes' sheets. */
export function OddsScreen() {
  const { board } = useTable().state;
  const [picked, setPicked] = useState("");
  const [tactics, setTactics] = useState<Tactics>({});
  const [foeTactics, setFoeTactics] = useState<Tactics>({});
  const saved = (board?.encounters ?? []).map(({ name }) => ({ value: name, label: name }));
  const encounter = saved.some(({ value }) => value === picked) ? picked : undefined;
  const question = { encounter, tactics, foe_tactics: foeTactics };
  const asked = useAnswer<Forecast>("/odds/fight", {
    body: question,
    version: board,
    settleMs: SETTLE_MS,
  });
  const forecast = asked.answer;
  const present = {
    value: "",
    label: board?.fight ? t("The present fight") : t("Those on the table"),
  };
  return (
    <div class="screen">
      <h2>{t("Odds")}</h2>
      {saved.length > 0 && (
        <Chips
          legend={t("The party against")}
          chips={[present, ...saved]}
          picked={encounter ?? ""}
          onPick={setPicked}
        />
      )}
      <Pending asked={asked}>{t("Working out the odds…")}</Pending>
      {forecast && (
        <section class="panel stack" aria-busy={asked.waiting}>
          <div class="row">
            <h3 class="grow">
              {encounter || !board?.fight ? t("How deadly is it?") : t("How the fight stands")}
            </h3>
            <Csv route="fight" question={question} />
          </div>
          <ForecastView forecast={forecast} />
        </section>
      )}
      {!(asked.error instanceof Refusal && asked.error.code === "no_odds") && (
        <details class="panel">
          <summary>{t("Tactics")}</summary>
          <div class="report-columns odds-tactics">
            <TacticsForm side={t("The party")} tactics={tactics} onChange={setTactics} />
            <TacticsForm side={t("The foes")} tactics={foeTactics} onChange={setFoeTactics} />
          </div>
        </details>
      )}
      {forecast && <Studies question={question} forecast={forecast} />}
      <AnyRoll />
    </div>
  );
}
