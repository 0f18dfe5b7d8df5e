import { Refusal } from "./refusal";
import { language } from "./words";

// The server refuses in English. Its message follows the Polish line, as it holds the details.
const POLISH: Record<string, string> = {
  offline: "Brak połączenia z serwerem.",
};

/** What went wrong, for the reader. */
export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : `${error}`;
  const polish = language === "pl" && error instanceof Refusal && POLISH[error.code];
  return polish ? `${polish} (${message})` : message;
}
