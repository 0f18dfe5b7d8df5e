import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Session } from "../live/session";

/** The one dialog that is open. `id` is a combatant's. */
export type Panel =
  | { name: "menu" | "people" | "add" | "rules" | "help" }
  | { name: "combatant"; id: string }
  | { name: "sheet"; id?: string; words?: string };

export interface Live {
  session: Session;
  panel?: Panel;
  /** Without a panel, closes the one that is open. */
  open(panel?: Panel): void;
  /** What stands in the line, still unsent. */
  draft: string;
  setDraft(text: string): void;
}

export const LiveContext = createContext<Live>(undefined as never);

export const useLive = (): Live => useContext(LiveContext);
