import { Refusal } from "../core/refusal";
import type { PastFight } from "../core/wire";
import { t } from "../core/words";
import { tell } from "../log/telling";
import type { Timeline } from "../odds/answers";
import { LeftOut } from "../odds/LeftOut";
import { Button } from "../parts/controls";
import { Pending, useAnswer } from "../report/asking";
import { StepChart } from "../report/charts";
import { percent } from "../report/figures";
import type { Position } from "./Scrubber";
import { RoundAxis } from "./Wounds";

/** For the GM alone, since it is worked out from the foes' sheets. */
export function WinChance({ fight, reel, step, go }: Position & { fight: PastFight }) {
  const asked = useAnswer<Timeline>("/odds/timeline", {
    body: { fight: fight.started },
    // A fight that goes on is worked out again once a round, not after every roll.
    version: [fight.rounds, fight.ended],
  });
  if (asked.error instanceof Refusal && asked.error.code === "no_odds") return null;
  const { points = [], turning, left_out } = asked.answer ?? {};
  const pointAt = (seq = 0) => points.findLast((point) => point.seq <= seq);
  const now = pointAt(reel.frames[step]?.entry.seq);
  const flag = turning ? reel.stepOf(turning.seq) : undefined;
  const turned = reel.frames[flag ?? -1];
  // A roll can take effect some entries later, once its prompts are answered.
  const after =
    points.find(
      ({ seq, win }, at) =>
        turning &&
        seq >= turning.seq &&
        Math.abs(win - (points[at - 1]?.win ?? win) - turning.change) < 1e-9,
    )?.win ?? 0;
  const title = t("The party's chance to win");
  return (
    <section class="panel stack">
      <h3>{title}</h3>
      <Pending asked={asked}>{t("Working out the odds…")}</Pending>
      {points.length > 0 && (
        <div class="replay-strips">
          <div class="replay-strip replay-scaled">
            <p>
              <span class="figure">{now ? percent(now.win) : "–"}</span>{" "}
              {!!now?.margin && <span class="faint">± {percent(now.margin, 1)}</span>}
            </p>
            <StepChart
              class="replay-chance"
              title={`${title}: ${points.map((point) => percent(point.win)).join(", ")}`}
              values={reel.frames.map((frame) => pointAt(frame.entry.seq)?.win)}
              rounds={reel.ticks}
              cursor={step}
              flag={flag}
              onPick={go}
            />
          </div>
          <RoundAxis reel={reel} />
        </div>
      )}
      {turning && turned && (
        <div class="notice row">
          <p class="grow replay-turn">
            <strong>
              {t("The roll that turned it: from {before} to {after}.", {
                before: percent(after - turning.change),
                after: percent(after),
              })}
            </strong>{" "}
            {tell(turned.entry, turned.state)[0]}
          </p>
          <Button look="small" onClick={() => go(flag ?? 0)}>
            {t("Go to entry {seq}", { seq: turning.seq })}
          </Button>
        </div>
      )}
      <LeftOut sentences={left_out} />
    </section>
  );
}
