import { t } from "../core/words";
import { translated } from "./sentences";

/** The mechanics that an answer does not take into account. */
export function LeftOut({ sentences }: { sentences?: string[] }) {
  if (!sentences?.length) return null;
  return (
    <p class="faint">
      <strong>{t("Left out:")}</strong> {sentences.map(translated).join(" ")}
    </p>
  );
}
