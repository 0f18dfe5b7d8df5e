import { useEffect, useRef, useState } from "preact/hooks";
import { Cards } from "../board/Cards";
import { combatantsOf } from "../core/fold";
import { Link } from "../core/router";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { Composer } from "../line/Composer";
import { Log } from "../log/Log";
import { Button } from "../parts/controls";
import { useSheetDrop } from "../sheet/files";
import { useLive } from "../table/live";
import { ReplyView } from "../table/ReplyView";
import { Moves, Waiting } from "./Moves";
import "./pl";
import "./play.css";
import "./phone.css";
import "./laptop.css";
import { Tray } from "./Tray";

export function Play() {
  const { state, seat, access } = useTable();
  const { panel } = useLive();
  const [trayOpen, setTrayOpen] = useState(false);
  const plays = seat.role !== "spectator" && !state.closed;
  useSheetDrop(plays && !panel);
  return (
    <main class={`play${trayOpen ? " tray-open" : ""}`}>
      <Board plays={plays} />
      <Log />
      <div class="hand" tabIndex={-1}>
        {plays ? (
          <>
            <Moves />
            <Tray onRolled={() => setTrayOpen(false)} />
          </>
        ) : (
          <div class="moves">
            {!state.closed && <Waiting />}
            <p>
              {state.closed
                ? t("This table is closed. Its whole log can still be read and checked.")
                : t("You are watching.")}
            </p>
            <div class="row">
              <Link class="button" href={`/t/${access.table}/replay`}>
                {t("Replay")}
              </Link>
              <Link class="button" href={`/t/${access.table}/luck`}>
                {t("Luck")}{" "}
              </Link>
              {state.closed && (
                <Link class="button" href="/">
                  {t("Open a table")}
                </Link>
              )}
            </div>
          </div>
        )}
      </div>
      <div class="foot">
        {!panel && <ReplyView />}
        {plays && (
          <Composer>
            <Button
              look="tray-toggle"
              icon="die"
              label={t("Dice tray")}
              pressed={trayOpen}
              onClick={() => setTrayOpen(!trayOpen)}
            />
          </Composer>
        )}
      </div>
    </main>
  );
}

/** On a phone the reader's own card sticks to the edge, so it takes no part in the sliding. */
function bringIntoView(card: HTMLElement): void {
  const strip = card.parentElement as HTMLElement;
  const gap = Number.parseFloat(getComputedStyle(strip).columnGap);
  const cards = [...strip.children] as HTMLElement[];
  const before = cards.slice(0, cards.indexOf(card)).filter((it) => it.dataset.own !== "true");
  card.scrollIntoView({ block: "nearest" });
  strip.scrollLeft = before.reduce((left, it) => left + it.offsetWidth + gap, 0);
}

function Board({ plays }: { plays: boolean }) {
  const { state, seat } = useTable();
  const { open } = useLive();
  const [spread, setSpread] = useState(false);
  const board = useRef<HTMLElement>(null);
  const fight = state.board?.fight;
  const count = combatantsOf(state).length;
  const mayAdd = plays && (seat.role === "gm" || state.board?.house?.["players-add"] !== "no");
  useEffect(() => {
    const acting = board.current?.querySelector<HTMLElement>(".acting");
    if (acting) bringIntoView(acting);
  }, [fight?.phase, fight?.acting?.[0]]);
  return (
    <section ref={board} class={`board${spread ? " spread" : ""}`} aria-label={t("Combatants")}>
      <header class="row">
        <h2 class="grow">
          {fight ? t("Round {round}", { round: fight.round }) : t("At the table")}{" "}
          {fight?.phase === "initiative" && <span class="faint">{t("Initiative")}</span>}
        </h2>
        {mayAdd && (
          <Button look="quiet small" icon="plus" onClick={() => open({ name: "add" })}>
            {t("Add")}
          </Button>
        )}
        {count > 2 && (
          <Button
            look="quiet small spread-toggle"
            icon="down"
            pressed={spread}
            onClick={() => setSpread(!spread)}
          >
            {t("All {n}", { n: count })}
          </Button>
        )}
      </header>
      {count ? (
        <Cards state={state} seat={seat.id} onOpen={(id) => open({ name: "combatant", id })} />
      ) : (
        <p class="faint nobody">{t("No combatants yet. The dice work without them.")}</p>
      )}
    </section>
  );
}
