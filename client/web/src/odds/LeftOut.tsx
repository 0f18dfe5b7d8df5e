import { g, t } from "../core/words";

/** The mechanics that an answer does not take into account. */
export function LeftOut({ sentences }: { sentences?: string[] }) {
  if (!sentences?.length) return null;
  return (
    <p class="faint">
      <strong>{t("Left out:")}</strong> {sentences.map((sentence) => g(sentence)).join(" ")}
    </p>
  );
}
