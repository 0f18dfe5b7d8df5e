import { useState } from "preact/hooks";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { Pending, useAnswer } from "../report/asking";
import type { TableLuck } from "./answer";
import "./luck.css";
import "./pl";
import { SeatCard } from "./SeatCard";

// The server reads the whole log for each answer, so new rolls are gathered first.
const REFRESH_MS = 1500;

export function Luck() {
  const { state } = useTable();
  const rolls = Object.values(state.lanes ?? {}).reduce((sum, lane) => sum + lane.n, 0);
  const [first] = useState(rolls);
  const asked = useAnswer<TableLuck>("/luck", {
    version: rolls,
    settleMs: rolls === first ? 0 : REFRESH_MS,
  });
  const luck = asked.answer;
  return (
    <div class="screen">
      <h2>{t("Luck")}</h2>
      <Pending asked={asked} />
      {luck && (
        <>
          <p class={`notice ${luck.unusual ? "bad" : "good"}`} data-unusual={luck.unusual}>
            {summaryOf(luck)}
          </p>
          {luck.seats.length > 0 && (
            <p class="row faint luck-key">
              <span>
                <i class="luck-rolled" /> {t("rolled")}
              </span>
              <span>
                <i class="luck-expected" /> {t("expected")}
              </span>
              <span>
                <i class="luck-usual" /> {t("where fair dice land 19 times in 20")}
              </span>
            </p>
          )}
          <div class="report-columns luck-seats">
            {luck.seats.map((seat) => (
              <SeatCard key={seat.seat} luck={seat} />
            ))}
          </div>
          <p class="faint report-prose">
            {luck.seats.length > 0 &&
              t(
                "With fair dice, about one bar in 20 still ends outside its band. The verdict allows for that, and for the number of seats.",
              )}{" "}
            {luck.entered + luck.sealed > 0 &&
              t("Not counted: dice typed in ({entered}) and hidden rolls ({sealed}).", {
                entered: luck.entered,
                sealed: luck.sealed,
              })}
          </p>
        </>
      )}
    </div>
  );
}

function summaryOf({ seats, unusual, level }: TableLuck): string {
  if (unusual) {
    const who = seats
      .filter((seat) => seat.verdict === "unusual")
      .map((seat) => seat.name)
      .join(", ");
    return t(
      "Unusual dice: {who}. Fair dice look like this at fewer than 1 table in {tables}. That is a reason to audit the log, and not proof.",
      { who, tables: Math.round(1 / level) },
    );
  }
  if (!seats.length) return t("No dice have been rolled yet.");
  if (seats.every((seat) => seat.verdict === "few"))
    return t("There are too few dice yet to tell luck from a fault.");
  return t("These look like fair dice. Streaks and gaps of this size are usual.");
}
