import { useState } from "preact/hooks";
import { useTable } from "../core/table";
import type { Action, Choice } from "../core/wire";
import { g, t } from "../core/words";
import { Chance } from "../odds/Chance";
import { Button, Chips, Field } from "../parts/controls";
import { useLive } from "../table/live";
import { labelOf } from "./turns";

// A choice with a default and more options than this is folded into a list.
const MOST_LAID_OUT = 5;

const isFolded = (choice: Choice) =>
  typeof choice.default === "number" && choice.options.length > MOST_LAID_OUT;

/** With one blank and nothing chosen for it, a tap on an option is the whole action. */
export const isOneTap = ({ choices = [] }: Action): boolean =>
  choices.length === 1 && typeof choices[0]?.default !== "number";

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
  const [picks, setPicks] = useState<Record<number, string>>({});
  const picked = choices.map(
    ({ options, default: usual }, at) =>
      options.find(({ text }) => text === picks[at]) ?? options[usual ?? -1],
  );
  const lineWith = (texts: (string | undefined)[]) =>
    [action.line, ...texts].filter(Boolean).join(" ");
  const line = lineWith(picked.map((option) => option?.text));
  const missing = choices.find((_, at) => !picked[at]);
  const oneTap = isOneTap(action);
  const pick = (at: number) => (text: string) =>
    oneTap ? onTake(lineWith([text])) : setPicks({ ...picks, [at]: text });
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
      {choices.map((choice, at) =>
        choice.options.length === 1 && picked[at] ? (
          <p key={at} class="settled-choice">
            <span class="label">{g(choice.label)}</span> <strong>{g(picked[at].label)}</strong>{" "}
            <span class="faint">{picked[at].hint}</span>
          </p>
        ) : (
          !isFolded(choice) && (
            <Chips
              key={at}
              legend={g(choice.label)}
              chips={choice.options.map(({ label, text, hint }) => ({
                value: text,
                label: g(label),
                hint: hint && g(hint),
              }))}
              picked={picked[at]?.text}
              onPick={pick(at)}
            />
          )
        ),
      )}

      {!oneTap && (
        <div class="chooser-end">
          {!missing && action.kind !== "table" && <Chance line={line} />}
          <div class="row">
            {choices.map(
              (choice, at) =>
                isFolded(choice) && (
                  <Field key={at} label={g(choice.label)}>
                    <select
                      value={picked[at]?.text}
                      onChange={(event) => pick(at)(event.currentTarget.value)}
                    >
                      {choice.options.map(({ label, text, hint }) => (
                        <option key={text} value={text}>
                          {g(label)} {hint}
                        </option>
                      ))}
                    </select>
                  </Field>
                ),
            )}
            <Button look="primary take" disabled={!!missing} onClick={() => onTake(line)}>
              {labelOf(state, action)}
            </Button>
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
