import { combatantsOf } from "../core/fold";
import type { Rolled, State } from "../core/wire";
import { g, signed, t } from "../core/words";
import { decimal } from "../report/figures";

/** Each number that went into a roll, and where it came from. */
export function Pool({ roll, before }: { roll: Rolled; before: State }) {
  const { terms = [], who } = roll;
  if (!terms.length) return null;
  const tags = combatantsOf(before).find(({ name }) => name === who)?.tags ?? [];
  const sourceOf = (label: string): string => {
    if (tags.some((tag) => tag.name === label))
      return t("a modifier on the card of {who}", { who });
    if (label === "Modifier") return t("asked for with this roll");
    return who ? t("the sheet or the rules") : t("asked for with this roll");
  };
  return (
    <table class="dispute-pool">
      <caption class="label">{t("What went into it")}</caption>
      <tbody>
        {terms.map(({ label, value }, at) => (
          <tr key={at}>
            <th scope="row">{g(label)}</th>
            <td class="faint">{sourceOf(label)}</td>
            <td class="report-number">{at || value < 0 ? signed(value) : value}</td>
          </tr>
        ))}
      </tbody>
      {terms.length > 1 && (
        <tfoot>
          <tr>
            <th scope="row" colSpan={2}>
              {t("Together")}
            </th>
            <td class="report-number">
              {decimal(terms.reduce((sum, term) => sum + term.value, 0))}
            </td>
          </tr>
        </tfoot>
      )}
    </table>
  );
}
