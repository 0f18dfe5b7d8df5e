import { combatantsOf } from "../core/fold";
import { useTable } from "../core/table";
import type { Action } from "../core/wire";
import { t } from "../core/words";
import { seatName } from "../log/telling";
import { Button } from "../parts/controls";
import { useLive } from "../table/live";
import { Buttons, Chosen, Due } from "./Offers";
import { actorOf, awaited, grouped, isArrival, isDue, isOwn, keyOf } from "./turns";
import { type Taking, useTaking } from "./useTaking";

/** What this seat can do now: first what play waits for, then the rest. */
export function Moves() {
  const table = useTable();
  const { state, seat, actions, send } = table;
  const { open } = useLive();
  const taking = useTaking();
  if (taking.chosen)
    return <Chosen key={keyOf(taking.chosen)} action={taking.chosen} taking={taking} />;

  const isGm = seat.role === "gm";
  const own = awaited(table);
  const acting = state.board?.fight?.acting ?? [];
  // The other actions of the GM's many combatants are on their cards.
  const atHand = (action: Action) =>
    !isGm ||
    !action.combatant ||
    (isOwn(table, action) && acting.length === 1 && acting[0] === action.combatant);
  const rest = actions.filter((action) => !isDue(action) && !isArrival(action) && atHand(action));
  const groups = grouped(
    rest.sort((a, b) => Number(b.line === "/fight") - Number(a.line === "/fight")),
  );
  const several = groups.filter(([id]) => id).length > 1;
  const bare = !combatantsOf(state).some(({ owner }) => isGm || owner === seat.id);
  const mayAdd = isGm || state.board?.house?.["players-add"] !== "no";
  return (
    <div class="moves">
      {own.length ? <YourTurn actions={own} taking={taking} /> : <Waiting />}
      <div class="row spare">
        {bare && mayAdd && (
          <Button look="primary" icon="plus" onClick={() => open({ name: "add" })}>
            {isGm ? t("Add combatants") : t("Take a character")}
          </Button>
        )}
        {grouped(actions.filter((action) => isDue(action) && !isOwn(table, action))).map(([id]) => (
          <Button key={id} onClick={() => open({ name: "combatant", id })}>
            {t("Act for {who}", { who: state.board?.combatants?.[id]?.name })}
          </Button>
        ))}
        {groups.map(([id, offered]) => [
          several && id && (
            <span key={id} class="label">
              {state.board?.combatants?.[id]?.name}
            </span>
          ),
          <Buttons key={`${id}.`} actions={offered} taking={taking} />,
        ])}
        {isGm && !bare && (
          <Button icon="undo" onClick={() => send("/undo")}>
            {t("Undo last")}
          </Button>
        )}
      </div>
    </div>
  );
}

function YourTurn({ actions, taking }: { actions: Action[]; taking: Taking }) {
  const { state } = useTable();
  const groups = grouped(actions);
  const forAll = groups.some(([id]) => !id);
  const each = groups
    .filter(([id]) => id)
    .map(([id, offered]) => (
      <div key={id} class="stack">
        {groups.length > 1 && <h3>{state.board?.combatants?.[id]?.name}</h3>}
        <Due actions={offered} taking={taking} />
      </div>
    ));
  const only = groups.length === 1 ? actions[0] && actorOf(state, actions[0]) : undefined;
  const left =
    only && state.board?.fight?.order?.find(({ combatant }) => combatant === only.id)?.actions;
  return (
    <section class="your-turn stack" aria-label={t("Your turn")}>
      <h2>
        {t("Your turn")}{" "}
        <span>
          {only?.name}
          {!!left && ` · ${t("{n} action left|{n} actions left", { n: left })}`}
        </span>
      </h2>
      {forAll && <Due actions={actions.filter(({ combatant }) => !combatant)} taking={taking} />}
      {forAll && each.length > 0 ? (
        <details>
          <summary>{t("One by one")}</summary>
          <div class="stack">{each}</div>
        </details>
      ) : (
        each
      )}
    </section>
  );
}

export function Waiting() {
  const { state, online } = useTable();
  const { fight, prompts = [], combatants = {} } = state.board ?? {};
  if (!fight) return null;
  const ids = prompts.length ? prompts.map(({ combatant }) => combatant) : (fight.acting ?? []);
  const names = [...new Set(ids)].flatMap((id) => {
    const { name, owner } = combatants[id] ?? {};
    const away = owner && !online.includes(owner);
    return away ? `${name} (${t("{who} is away", { who: seatName(state, owner) })})` : (name ?? []);
  });
  return (
    <p class="waiting">
      {names.length ? t("Waiting for {who}", { who: names.join(", ") }) : t("Waiting for the GM")}
    </p>
  );
}
