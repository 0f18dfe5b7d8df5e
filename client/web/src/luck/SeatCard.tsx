import { useState } from "preact/hooks";
import { capital, g, t } from "../core/words";
import { Button } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { BarChart } from "../report/charts";
import { decimal, span } from "../report/figures";
import type { SeatLuck } from "./answer";

export function SeatCard({ luck }: { luck: SeatLuck }) {
  const { name, rolls, dice, verdict, results, faces, outcomes } = luck;
  const [picked, setPicked] = useState(0);
  const die =
    faces.find(({ sides }) => sides === picked) ??
    faces.reduce((most, next) => (next.dice > most.dice ? next : most));
  const verdicts = { few: t("too few to tell"), ordinary: t("ordinary"), unusual: t("unusual") };
  const { percentile } = results;
  return (
    <section class="panel stack" data-verdict={verdict}>
      <div>
        <div class="row">
          <h3 class="grow">{name}</h3>
          <span class={`badge${verdict === "unusual" ? " bad" : ""}`}>
            {verdict === "unusual" && <Icon name="warning" />} {verdicts[verdict]}
          </span>
        </div>
        <p class="faint">
          {t("{n} roll|{n} rolls", { n: rolls })}, {t("{n} die|{n} dice", { n: dice })}
        </p>
      </div>
      <div>
        <p>
          {percentile >= 50
            ? t("Rolled higher than {n}% of players would.", { n: percentile })
            : t("Rolled lower than {n}% of players would.", { n: 100 - percentile })}
        </p>
        <Scale {...results} />
      </div>
      {faces.length > 1 && (
        <div class="row">
          {faces.map(({ sides }) => (
            <Button
              key={sides}
              look="small"
              pressed={sides === die.sides}
              onClick={() => setPicked(sides)}
            >
              {t("d{sides}", { sides })}
            </Button>
          ))}
        </div>
      )}
      <BarChart
        title={t("Faces of the d{sides}", { sides: die.sides })}
        bars={die.bars.map((bar) => ({
          label: bar.label,
          value: bar.count,
          text: `${bar.count}`,
          fair: bar,
        }))}
      />
      <table class="luck-table">
        <thead>
          <tr class="label">
            <td />
            <th class="report-number">{t("rolled")}</th>
            <th class="report-number">{t("expected")}</th>
          </tr>
        </thead>
        <tbody>
          <Row
            label={t("Mean of the d{sides}", { sides: die.sides })}
            got={die.mean}
            due={die.expected_mean}
          />
          {outcomes.map(({ label, count, expected }) => (
            <Row key={label} label={capital(g(label))} got={count} due={expected} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

const Row = ({ label, got, due }: { label: string; got: number; due: number }) => (
  <tr>
    <th scope="row">{label}</th>
    <td class="report-number">{decimal(got)}</td>
    <td class="report-number">{decimal(due)}</td>
  </tr>
);

/** The seat's mean face, on a scale that fits the usual range into its middle. */
function Scale({ mean, low, high }: SeatLuck["results"]) {
  const reach = Math.min(0.5, Math.max(high - low, 1.1 * Math.abs(mean - 0.5)));
  const place = (value: number) => 0.5 + (value - 0.5) / (2 * reach);
  return (
    <div class="row faint luck-scale" aria-hidden="true">
      {t("low")}
      <svg class="chart grow" height="20" aria-hidden="true">
        <line class="chart-axis" x2="100%" y1="10" y2="10" />
        <rect
          class="chart-band"
          x={span(place(low))}
          width={span(place(high) - place(low))}
          y="2"
          height="16"
        />
        <line class="chart-mean" x1="50%" x2="50%" y2="20" />
        <circle class="chart-bar" cx={span(place(mean))} cy="10" r="6" />
      </svg>
      {t("high")}
    </div>
  );
}
