// A browser may refuse storage, or be out of it. The page then forgets, but goes on working.

type Area = "localStorage" | "sessionStorage";
const PREFIX = "rollbook.";

export function load<T>(key: string, fallback: T, area: Area = "localStorage"): T {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** `null` removes the key. False where nothing could be stored. */
export function save(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysUnder(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
