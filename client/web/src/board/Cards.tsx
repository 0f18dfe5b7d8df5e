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

export function Cards({ state, onOpen }: { state: State; onOpen?: (id: string) => void }) {
  return (
    <ol class="cards" aria-label={t("Combatants")}>
      {inOrder(state).map((combatant) => (
        <Card key={combatant.id} combatant={combatant} state={state} onOpen={onOpen} />
      ))}
    </ol>
  );
}
