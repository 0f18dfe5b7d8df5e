import { combatantsOf } from "../core/fold";
import type { Rolled } from "../core/wire";
import { g, signed, t } from "../core/words";
import { decimal } from "../report/figures";

import type { Inquiry } from "./inquiry";

/** Each number that went into a roll, and where it came from. */
export function Pool({ roll, inquiry }: { roll: Rolled; inquiry: Inquiry }) {
  const { terms = [], who } = roll;
  if (!terms.length) return null;
  const roller = combatantsOf(inquiry.before).find(({ name }) => name === who);
  const sourceOf = (label: string): string => {
    if (roller?.tags?.some((tag) => tag.name === label)) {
      const seq = inquiry.tagged.get(`${roller.id}/${label}`);
      const since = seq ? `, ${t("since entry {seq}", { seq })}` : "";
      return t("a modifier on the card of {who}", { who }) + since;
    }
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
