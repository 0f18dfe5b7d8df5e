import { language } from "../core/words";

export const decimal = (value: number, places = 1, atLeast = 0): string =>
  value
    .toLocaleString(language, { maximumFractionDigits: places, minimumFractionDigits: atLeast })
    .replace("-", "−");

/** Rounding never makes a chance look certain or impossible. */
export function percent(chance: number, places = 0): string {
  const least = 10 ** -places;
  const share = chance * 100;
  if (share > 1e-10 && share < least) return `<${decimal(least, places)}%`;
  if (share < 100 - 1e-10 && share > 100 - least) return `>${decimal(100 - least, places)}%`;
  return `${decimal(Math.abs(share), places, places)}%`;
}

/** A share, as a length in CSS or SVG. */
export const span = (share: number): string => `${(share * 100).toFixed(2)}%`;
