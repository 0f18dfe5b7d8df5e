import { useId, useState } from "preact/hooks";
import { useTable } from "../core/table";

import { capital, g, t } from "../core/words";
import { Button, Field } from "../parts/controls";
import { filledIn, isSheet, type Sheet, type Value } from "./shape";

/** "artifact_lore" as "Artifact lore", or as the game translates it. */
function labelFor(key: string): string {
  const spaced = key.replaceAll("_", " ");
  const spellings = [key, spaced, capital(spaced), spaced.split(" ").map(capital).join(" ")];
  return capital(g(spellings.find((spelling) => g(spelling) !== spelling) ?? spaced));
}

interface Props {
  blank: Sheet;
  sheet: Sheet;
  /** By key: a line of help that stands before the field. */
  hints?: Record<string, string>;
  onChange: (sheet: Sheet) => void;
}

export function Fields({ blank, sheet, hints, onChange }: Props) {
  return (
    <div class="fields">
      {Object.entries(sheet).map(([key, value]) => [
        hints?.[key] && (
          <p key={`${key}.`} class="faint whole">
            {g(hints[key])}
          </p>
        ),
        <Part
          key={key}
          name={key}
          blank={blank[key] ?? value}
          value={value}
          onChange={(changed) => onChange({ ...sheet, [key]: changed })}
        />,
      ])}
    </div>
  );
}

interface PartProps {
  name: string;
  blank: Value;
  value: Value;
  onChange: (value: Value) => void;
}

function Part({ name, blank, value, onChange }: PartProps) {
  const label = labelFor(name);
  const { sheet_options } = useTable().game;
  const options = sheet_options?.[name];
  const listId = useId();
  // Rows move up when one is removed, and their fields are then drawn afresh.
  const [removed, setRemoved] = useState(0);
  const pattern = Array.isArray(blank) ? blank[0] : undefined;
  if (isSheet(value)) {
    return (
      <fieldset class="whole">
        <legend>{label}</legend>
        <Fields blank={isSheet(blank) ? blank : {}} sheet={value} onChange={onChange} />
      </fieldset>
    );
  }
  if (Array.isArray(value) && isSheet(pattern)) {
    const rows = value.filter(isSheet);
    return (
      <fieldset class="whole">
        <legend>{label}</legend>
        {rows.map((row, at) => (
          <div key={`${removed} ${at}`} class="sheet-row">
            <Fields
              blank={pattern}
              sheet={row}
              onChange={(changed) => onChange(rows.map((old) => (old === row ? changed : old)))}
            />
            <Button
              look="quiet small"
              icon="close"
              label={t("Remove {name}", { name: `${row.name || label}` })}
              onClick={() => {
                setRemoved(removed + 1);
                onChange(rows.filter((old) => old !== row));
              }}
            />
          </div>
        ))}
        <Button
          look="small"
          icon="plus"
          label={`${t("Add")}: ${label}`}
          onClick={() => onChange([...rows, filledIn(pattern)])}
        >
          {t("Add")}
        </Button>
      </fieldset>
    );
  }
  if (typeof value === "boolean") {
    return (
      <label class="check">
        <input type="checkbox" checked={value} onChange={() => onChange(!value)} /> {label}
      </label>
    );
  }
  return (
    <Field label={label}>
      {Array.isArray(value) ? (
        <input
          class="wide"
          placeholder={t("split by commas")}
          value={value.join(",")}
          onInput={(event) => onChange(event.currentTarget.value.split(","))}
        />
      ) : typeof blank === "number" ? (
        <input
          type="number"
          defaultValue={value ? `${value}` : ""}
          placeholder="0"
          onFocus={(event) => event.currentTarget.select()}
          onInput={({ currentTarget: input }) => onChange(input.valueAsNumber || 0)}
        />
      ) : name === "notes" ? (
        <textarea
          rows={3}
          value={`${value}`}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      ) : (
        <input
          class="wide"
          autocomplete="off"
          list={options && listId}
          required={name === "name"}
          value={`${value}`}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
      {options && (
        <datalist id={listId}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </Field>
  );
}
