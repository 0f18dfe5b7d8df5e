import "./dice.css";

const SQUARE = "M7 2h18a5 5 0 0 1 5 5v18a5 5 0 0 1-5 5H7a5 5 0 0 1-5-5V7a5 5 0 0 1 5-5z";
const ROUND = "M16 1.5a14.5 14.5 0 1 0 .01 0z";
const SHAPES: Record<number, string> = {
  4: "M16 1.5L31 28H1z",
  6: SQUARE,
  8: "M16 .8L31.2 16 16 31.2.8 16z",
  10: "M16 1l15 12v7L16 31 1 20v-7z",
  12: "M16 1l15 11-5.7 18H6.7L1 12z",
  20: "M16 1l13.5 7.5v15L16 31 2.5 23.5v-15z",
};
// Places on a grid of three by three, for each face of a d6.
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];
const FUDGE: Record<string, string> = { minus: "−", blank: " ", plus: "+" };

const pips = (face: number): string =>
  [...(PIPS[face - 1] ?? "")]
    .map((place) => `M${9.5 + (+place % 3) * 6.5} ${9.5 + Math.floor(+place / 3) * 6.5}h.01`)
    .join("");

/** A success is solid, a Trigger has a spark too, and a die that does not count is crossed out. */
export function Die({ sides, face, mark = "" }: { sides: number; face: number; mark?: string }) {
  const fudge = FUDGE[mark];
  const text = fudge ?? `${face}`;
  return (
    <svg class="die" data-mark={mark} data-face={face} viewBox="0 0 32 32" aria-hidden="true">
      <path class="die-body" d={fudge ? SQUARE : (SHAPES[sides] ?? ROUND)} />
      {sides === 6 && !fudge ? (
        <path class="die-pips" d={pips(face)} />
      ) : (
        <text
          x="16"
          y={sides === 4 ? 24.5 : 21}
          font-size={text.length > 2 ? 36 / text.length : 15}
        >
          {text}
        </text>
      )}
      {(mark === "trigger" || mark === "exploded") && (
        <path class="die-spark" d="M29-4l2 5 5 2-5 2-2 5-2-5-5-2 5-2z" />
      )}
      {(mark === "dropped" || mark === "rerolled") && <path class="die-cross" d="M1 31L31 1" />}
    </svg>
  );
}
