import { generate } from "lean-qr/nano";
import { t } from "../core/words";

const QUIET_ZONE = 3;

export function Qr({ text }: { text: string }) {
  const code = generate(text);
  let squares = "";
  for (let y = 0; y < code.size; y++) {
    for (let x = 0; x < code.size; x++) if (code.get(x, y)) squares += `M${x} ${y}h1v1h-1z`;
  }
  const side = code.size + 2 * QUIET_ZONE;
  return (
    <svg
      class="qr"
      role="img"
      aria-label={t("QR code of the link")}
      viewBox={`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`}
    >
      <path d={squares} />
    </svg>
  );
}
