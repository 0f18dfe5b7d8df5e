import { combatantsOf } from "../core/fold";
import type { Combatant, State } from "../core/wire";
import { t } from "../core/words";
import { Card } from "./Card";

/** Those in the turn order first, then the rest as they were added. */
export function inOrder(state: State): Combatant[] {
  const order = (state.board?.fight?.order ?? []).map((turn) => turn.combatant);
  const place = ({ id }: Combatant) => (order.includes(id) ? order.indexOf(id) : order.length);
  return combatantsOf(state).sort((a, b) => place(a) - place(b));
}

interface Props {
  state: State;
  /** The reader's. */
  seat?: string;
  onOpen?: (id: string) => void;
}

export function Cards({ state, seat, onOpen }: Props) {
  const combatants = inOrder(state);
  const own = combatants.filter(({ owner }) => seat && owner === seat);
  return (
    <ol class="cards" aria-label={t("Combatants")}>
      {combatants.map((combatant) => (
        <Card
          key={combatant.id}
          combatant={combatant}
          state={state}
          own={own.length === 1 && own[0] === combatant}
          onOpen={onOpen}
        />
      ))}
    </ol>
  );
}
