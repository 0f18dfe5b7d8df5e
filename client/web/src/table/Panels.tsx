import type { ComponentChildren } from "preact";
import { CombatantPanel } from "../board/CombatantPanel";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { Dialog } from "../parts/Dialog";
import { HouseRules } from "../parts/HouseRules";
import { AddPanel } from "../sheet/AddPanel";
import { SheetPanel } from "../sheet/SheetPanel";
import { Connection } from "./Connection";
import { Help } from "./Help";
import { type Panel, useLive } from "./live";
import { Menu } from "./Menu";
import { People } from "./People";
import { ReplyView } from "./ReplyView";

export function Panels() {
  const { state, game, seat, send } = useTable();
  const { panel, open } = useLive();
  if (!panel) return null;
  const combatant = "id" in panel ? state.board?.combatants?.[panel.id ?? ""] : undefined;
  const changes = seat.role === "gm" &&
    !state.closed && {
      onRule: (name: string, value: string) => send(`/house ${name} ${value}`),
      onPreset: (name: string) => send(`/preset ${name}`),
    };
  const words = panel.name === "sheet" ? panel.words : "";
  const panels: Record<Panel["name"], [string | undefined, ComponentChildren]> = {
    menu: [state.name, <Menu />],
    people: [t("Who is here"), <People />],
    help: [t("Commands"), <Help />],
    rules: [
      t("House rules"),
      <HouseRules game={game} house={state.board?.house ?? {}} {...changes} />,
    ],
    add: [t("Add to the table"), <AddPanel />],
    sheet: [combatant?.name ?? t("New sheet"), <SheetPanel combatant={combatant} words={words} />],
    combatant: combatant
      ? [combatant.name, <CombatantPanel combatant={combatant} />]
      : [t("Gone from the table"), null],
  };
  const [title, body] = panels[panel.name];
  const footer = (
    <>
      <Connection />
      <ReplyView />
    </>
  );
  return (
    <Dialog key={panel.name} title={title ?? ""} onClose={() => open()} footer={footer}>
      {body}
    </Dialog>
  );
}
