import { useTable } from "../core/table";
import { RollPage } from "../dispute/RollPage";
import { Luck } from "../luck/Luck";
import { OddsScreen } from "../odds/OddsScreen";
import { Play } from "../play/Play";
import { Replay } from "../replay/Replay";
import { useLive } from "./live";
import { ReplyView } from "./ReplyView";

/** /t/TABLE/NAME/SEQ */
export function route(): { name: string; seq?: number } {
  const [, , , name = "", seq = ""] = location.pathname.split("/");
  return { name, seq: /^\d{1,15}$/.test(seq) ? Number(seq) : undefined };
}

function besidePlay(isGm: boolean) {
  const { name, seq } = route();
  if (name === "replay") return <Replay seq={seq} />;
  if (name === "roll" && seq) return <RollPage key={seq} seq={seq} />;
  if (name === "luck") return <Luck />;
  if (name === "odds" && isGm) return <OddsScreen />;
}

export function Screen() {
  const screen = besidePlay(useTable().seat.role === "gm");
  const { panel } = useLive();
  if (!screen) return <Play />;
  return (
    <>
      <main key={route().name} class="scrolling" tabIndex={0}>
        {screen}
      </main>
      {!panel && <ReplyView />}
    </>
  );
}
