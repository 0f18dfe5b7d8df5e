import { useEffect, useLayoutEffect, useReducer, useState } from "preact/hooks";
import type { Access } from "../core/api";
import { Link } from "../core/router";
import { load, save } from "../core/storage";
import { type Table, TableContext } from "../core/table";
import type { Game, TableInfo } from "../core/wire";
import { t } from "../core/words";
import { Cover } from "../front/Cover";
import { remember } from "../front/known";
import { Session } from "../live/session";
import { Trouble } from "../parts/controls";
import { Alarms } from "./Alarms";
import { Announcer } from "./Announcer";
import { Connection } from "./Connection";
import { LiveContext, type Panel } from "./live";
import { Panels } from "./Panels";
import "./pl";
import { Screen } from "./Screen";
import { TopBar } from "./TopBar";
import "./table.css";

interface Props {
  access: Access;
  info: TableInfo;
  game: Game;
}

/** A table that was only just opened starts with its invite. */
function firstPanel(table: string): Panel | undefined {
  const isNew = load(`${table}.new`, false, "sessionStorage");
  save(`${table}.new`, null, "sessionStorage");
  return isNew ? { name: "people" } : undefined;
}

export function Seated({ access, info, game }: Props) {
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0);
  const [session] = useState(() => new Session(access, info.seat, () => redraw(0)));
  const [panel, setPanel] = useState(() => firstPanel(access.table));
  const [draft, setDraft] = useState(() => load(`${access.table}.draft`, "", "sessionStorage"));
  const { seat, ledger, actions, online, send } = session;
  useEffect(() => () => session.close(), []);
  useEffect(() => void save(`${access.table}.draft`, draft || null, "sessionStorage"), [draft]);
  useLayoutEffect(() => {
    if (seat) remember({ ...info, closed: !!ledger?.state.closed }, access.token, seat.name);
  }, [seat?.name, ledger?.state.closed, location.hash]);

  if (session.status === "ended") {
    return (
      <Cover title={<h1>{info.name}</h1>}>
        <section class="stack">
          <h2>{t("You are no longer at this table")}</h2>
          <Trouble error={session.parting} />
          <Link href="/">{t("Front page")}</Link>
        </section>
      </Cover>
    );
  }
  if (!seat || !ledger) {
    return (
      <p class="screen faint" role="status">
        {session.status === "offline" ? t("Waiting for the server") : ""}
      </p>
    );
  }

  const { state, entries } = ledger;
  const { receipt } = session.guard;
  const table: Table = { access, game, seat, state, entries, actions, online, receipt, send };
  const open = (next?: Panel) => {
    if (next) session.show();
    setPanel(next);
  };
  const settled = session.status === "live" && !session.outbox.waiting.length;
  return (
    <TableContext.Provider value={table}>
      <LiveContext.Provider value={{ session, panel, open, draft, setDraft }}>
        <div class="seated" data-settled={`${settled}`} data-seq={state.seq}>
          <TopBar />
          <Connection />
          <Alarms />
          <Screen />
          <Announcer />
          <Panels />
        </div>
      </LiveContext.Provider>
    </TableContext.Provider>
  );
}
