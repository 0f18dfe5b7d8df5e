import { useState } from "preact/hooks";
import { useTable } from "../core/table";
import type { Action, Choice, Option } from "../core/wire";
import { g, t } from "../core/words";
import { Chance } from "../odds/Chance";
import { Button, Chips, Field } from "../parts/controls";
import { useLive } from "../table/live";
import { labelOf } from "./turns";

// A choice with a default and more options than this is folded into a list.
const MOST_LAID_OUT = 5;

const isRequired = (choice: Choice) => typeof choice.default !== "number";

/** With one blank and nothing chosen for it, a tap on an option is the whole action. */
export const isOneTap = ({ choices = [] }: Action): boolean =>
  choices.length === 1 && choices.every(isRequired);

interface BlankProps {
  choice: Choice;
  picked?: Option;
  onPick: (text: string) => void;
}

function LaidOut({ choice, picked, onPick }: BlankProps) {
  if (picked && choice.options.length === 1) {
    return (
      <p class="settled-choice">
        <span class="label">{g(choice.label)}</span> <strong>{g(picked.label)}</strong>{" "}
        <span class="faint">{picked.hint}</span>
      </p>
    );
  }
  const chips = choice.options.map(({ label, text, hint }) => ({
    value: text,
    label: g(label),
    hint: hint && g(hint),
  }));
  return <Chips legend={g(choice.label)} chips={chips} picked={picked?.text} onPick={onPick} />;
}

const Folded = ({ choice, picked, onPick }: BlankProps) => (
  <Field label={g(choice.label)}>
    <select value={picked?.text} onChange={(event) => onPick(event.currentTarget.value)}>
      {choice.options.map(({ label, text, hint }) => (
        <option key={text} value={text}>
          {g(label)} {hint}
        </option>
      ))}
    </select>
  </Field>
);

interface Props {
  action: Action;
  /** Gets the whole line. */
  onTake: (line: string) => unknown;
  disabled?: boolean;
}

/** Fills in the blanks of an action. */
export function Chooser({ action, onTake, disabled }: Props) {
  const { state } = useTable();
  const { setDraft, open } = useLive();
  const { choices = [] } = action;
  // By text, not by index: the list may change under the player's thumb.
  const [texts, setTexts] = useState<Record<number, string>>({});
  const picksOf = (chosen: typeof texts) =>
    choices.map(
      ({ options, default: usual }, at) =>
        options.find(({ text }) => text === chosen[at]) ?? options[usual ?? -1],
    );
  const lineOf = (picks: (Option | undefined)[]) =>
    [action.line, ...picks.map((option) => option?.text)].filter(Boolean).join(" ");
  const picks = picksOf(texts);
  const line = lineOf(picks);
  const missing = choices.find((_, at) => !picks[at]);
  const oneTap = isOneTap(action);
  // After two picks, a button to confirm would be a fourth tap.
  const sendsItself = oneTap || choices.filter(isRequired).length > 1;

  const blanks = choices.map((choice, at) => {
    const onPick = (text: string) => {
      const chosen = { ...texts, [at]: text };
      if (sendsItself && picksOf(chosen).every(Boolean)) onTake(lineOf(picksOf(chosen)));
      else setTexts(chosen);
    };
    const folded = !isRequired(choice) && choice.options.length > MOST_LAID_OUT;
    const Blank = folded ? Folded : LaidOut;
    return {
      folded,
      required: isRequired(choice),
      view: <Blank key={at} choice={choice} picked={picks[at]} onPick={onPick} />,
    };
  });
  // The pick that sends comes last.
  if (sendsItself) blanks.sort((a, b) => Number(a.required) - Number(b.required));
  const typeInstead = () => {
    open();
    setDraft(`${line} `);
    setTimeout(() => document.getElementById("line")?.focus());
  };

  return (
    <fieldset
      class={`chooser${oneTap ? " one-tap" : ""}`}
      disabled={disabled}
      aria-label={labelOf(state, action)}
    >
      {blanks.map(({ folded, view }) => !folded && view)}
      {!oneTap && (
        <div class="chooser-end">
          {!sendsItself && action.kind !== "table" && (
            <div class="chance-slot">
              {missing ? (
                <p class="faint">{t("Still to pick: {what}", { what: g(missing.label) })}</p>
              ) : (
                <Chance line={line} />
              )}
            </div>
          )}
          <div class="row">
            {blanks.map(({ folded, view }) => folded && view)}
            {sendsItself ? (
              <p class="faint sends-itself">{t("Your last pick sends it.")}</p>
            ) : (
              <Button look="primary take" disabled={!!missing} onClick={() => onTake(line)}>
                {labelOf(state, action)}
              </Button>
            )}
            {action.kind !== "table" && (
              <Button
                look="quiet"
                icon="pen"
                label={t("Edit as a typed line")}
                onClick={typeInstead}
              />
            )}
          </div>
        </div>
      )}
    </fieldset>
  );
}
