import type { Rolled } from "../core/wire";
import { t } from "../core/words";
import { facesOf, purposeOf } from "../log/telling";
import type { RollOdds } from "../odds/answers";
import { Pending, useAnswer } from "../report/asking";
import { BarChart } from "../report/charts";
import { decimal, percent } from "../report/figures";

// One command can roll initiative for a whole pack.
const ROLLS_WEIGHED = 4;
const MOST_BARS = 30;

export function Likelihood({ rolls }: { rolls: Rolled[] }) {
  return (
    <section class="panel stack">
      <h3>{t("How likely was it?")}</h3>
      {rolls.slice(0, ROLLS_WEIGHED).map((roll, at) => (
        <Weighed key={at} roll={roll} titled={rolls.length > 1} />
      ))}
      <p class="faint">
        {t(
          "Rare is not the same as rigged: an evening of a hundred rolls will often have one that comes once in a hundred.",
        )}
      </p>
    </section>
  );
}

function Weighed({ roll, titled }: { roll: Rolled; titled: boolean }) {
  const own = useAnswer<RollOdds>("/odds/rolled", { body: { roll } });
  // Where the game's odds do not know this roll, its faces can still be added up.
  const faces = facesOf(roll);
  const counts = new Map<number, number>();
  for (const [sides] of faces) counts.set(sides, (counts.get(sides) ?? 0) + 1);
  const line = `/roll ${[...counts].map(([sides, count]) => `${count}d${sides}`).join("+")}`;
  const bare = !!own.error && faces.length > 0;
  const summed = useAnswer<RollOdds>(bare ? "/odds/line" : "", { body: { line } });
  const asked = bare ? summed : own;
  const result = bare ? faces.reduce((sum, [, face]) => sum + face, 0) : (roll.total ?? 0);
  return (
    <div class="stack">
      {titled && <p class="label">{`${roll.who ?? ""} ${purposeOf(roll)}`}</p>}
      <Pending asked={asked} />
      {bare && summed.answer && <p>{t("The faces add up to {result}.", { result })}</p>}
      {asked.answer && <Spread odds={asked.answer} result={result} />}
    </div>
  );
}

function Spread({ odds, result }: { odds: RollOdds; result: number }) {
  const { distribution, bin, mean, success } = odds;
  const chances = Object.entries(distribution)
    .map(([low, chance]) => ({ low: Number(low), high: Number(low) + bin - 1, chance }))
    .sort((a, b) => a.low - b.low);
  const high = result >= (mean ?? result);
  const counts = (bar: (typeof chances)[number]) => (high ? bar.high >= result : bar.low <= result);
  const chance = chances.filter(counts).reduce((sum, bar) => sum + bar.chance, 0);
  const gaps = { result: decimal(result), chance: percent(chance, chance < 0.1 ? 1 : 0) };
  const sentence = high
    ? t("{result} or more comes up in {chance} of such rolls.", gaps)
    : t("{result} or less comes up in {chance} of such rolls.", gaps);

  const seen = chances.filter(
    (bar) => bar.chance > 1e-4 || (bar.low <= result && result <= bar.high),
  );
  const joined = Math.ceil(seen.length / MOST_BARS);
  const bars = seen.flatMap((bar, at) => {
    if (at % joined) return [];
    const group = seen.slice(at, at + joined);
    const value = group.reduce((sum, one) => sum + one.chance, 0);
    return { label: decimal(bar.low), value, text: percent(value), hollow: !group.some(counts) };
  });
  return (
    <>
      <p>
        <strong>{sentence}</strong>{" "}
        {chance > 1e-9 &&
          chance < 0.4 &&
          t("That is about one in {rolls}.", { rolls: decimal(1 / chance, 0) })}{" "}
        {success !== null && t("The chance of success was {chance}.", { chance: percent(success) })}
      </p>
      {bars.length > 1 && <BarChart title={t("The chance of each result")} bars={bars} />}
    </>
  );
}
