// A browser may refuse storage, or be out of it. The page then remembers only while it is open.

type Area = "localStorage" | "sessionStorage";
const PREFIX = "rollbook.";

const unstored = new Map<string, unknown>();

export function load<T>(key: string, fallback: T, area: Area = "localStorage"): T {
  if (unstored.has(key)) return (unstored.get(key) as T) ?? fallback;
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** `null` removes the key. False where it will not outlive the page. */
export function save(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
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
