import { useState } from "preact/hooks";
import { useTable } from "../core/table";
import type { Action } from "../core/wire";
import { useLive } from "../table/live";
import { keyOf } from "./turns";

export type Taking = ReturnType<typeof useTaking>;

/** Which action's blanks are being filled in, and how an action is sent. */
export function useTaking(onTaken?: () => void) {
  const { actions, send } = useTable();
  const { session } = useLive();
  const [key, setKey] = useState("");
  /** The server would refuse a second line for one turn. This spares the player the refusal. */
  const isSent = ({ turn }: Action) =>
    !!turn && session.outbox.waiting.some(({ line }) => line.turn === turn);
  const take = (action: Action, line: string) => {
    if (isSent(action)) return;
    setKey("");
    send(line, { turn: action.turn });
    onTaken?.();
  };
  return {
    chosen: actions.find((action) => keyOf(action) === key),
    tap: (action: Action) =>
      action.choices?.length ? setKey(keyOf(action)) : take(action, action.line),
    back: () => setKey(""),
    isSent,
    take,
  };
}
