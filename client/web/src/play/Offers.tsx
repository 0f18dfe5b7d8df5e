// The ways in which actions are offered.
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTable } from "../core/table";
import type { Action } from "../core/wire";
import { t } from "../core/words";
import { Button } from "../parts/controls";
import { Chooser, isOneTap } from "./Chooser";
import { actorOf, awaited, isDue, keyOf, labelOf } from "./turns";
import type { Taking } from "./useTaking";

interface Props {
  actions: Action[];
  taking: Taking;
}

export function Buttons({ actions, taking, leads }: Props & { leads?: boolean }) {
  const { state } = useTable();
  return actions.map((action, at) => (
    <Button
      key={keyOf(action)}
      look={(leads && !at) || action.line === "/fight" ? "primary" : ""}
      disabled={taking.isSent(action)}
      onClick={() => taking.tap(action)}
    >
      {labelOf(state, action)}
    </Button>
  ));
}

/** What play waits for from one combatant. A question shows its answers at once. */
export function Due({ actions, taking }: Props) {
  const { state } = useTable();
  const [first] = actions;
  const question =
    actions.find(({ kind }) => kind === "prompt") ??
    (actions.length === 1 && first && isOneTap(first) && first);
  if (!question) {
    return (
      <div class="row">
        <Buttons actions={actions} taking={taking} leads />
      </div>
    );
  }
  return (
    <div class={question.kind === "prompt" ? "question prompt" : "question"}>
      <p>{labelOf(state, question)}</p>
      <Chooser
        key={keyOf(question)}
        action={question}
        disabled={taking.isSent(question)}
        onTake={(line) => taking.take(question, line)}
      />
    </div>
  );
}

/** The action that was tapped, with its blanks. */
export function Chosen({ action, taking }: { action: Action; taking: Taking }) {
  const table = useTable();
  const { state } = table;
  const box = useRef<HTMLElement>(null);
  // The button that had the focus is gone, and this box will go too.
  useLayoutEffect(() => {
    const around = box.current?.parentElement;
    box.current?.focus({ preventScroll: true });
    return () => {
      if (around?.contains(document.activeElement)) around.focus({ preventScroll: true });
    };
  }, []);
  const label = labelOf(state, action);
  return (
    <section
      ref={box}
      class="chosen"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && taking.back()}
    >
      <div class="row">
        <h2 class="grow">
          {label} <span class="faint">{actorOf(state, action)?.name}</span>
        </h2>
        {!isDue(action) && awaited(table).length > 0 && (
          <span class="badge now">{t("Your turn")}</span>
        )}
        <Button look="quiet" icon="close" label={t("Cancel")} onClick={taking.back} />
      </div>
      <Chooser action={action} onTake={(line) => taking.take(action, line)} />
    </section>
  );
}
