import { tableRequest } from "../core/api";
import { download } from "../core/files";
import { navigate } from "../core/router";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { forget, knownSeats } from "../front/known";
import { AskFirst, Button, Chips, Trouble } from "../parts/controls";
import { useKept, useTask } from "../parts/hooks";
import { Preferences } from "../parts/Preferences";
import { chime } from "./chime";
import { OwnLink } from "./LinkBox";
import { useLive } from "./live";
import { Tabs } from "./TopBar";

export function Menu() {
  const { access, seat, state, receipt, send } = useTable();
  const { open } = useLive();
  const [sound, setSound] = useKept("sound", false);
  const task = useTask();
  const saveLog = async () =>
    download(`${state.name}.jsonl`, await (await tableRequest(access, "/log")).blob());
  const erase = async () => {
    await tableRequest(access, "", { method: "DELETE" });
    for (const known of knownSeats(access.table)) forget(known);
    navigate("/");
  };
  const pickSound = (on: boolean) => {
    setSound(on);
    if (on) chime();
  };
  return (
    <>
      <section>
        {/* biome-ignore lint/a11y: a click here comes from one of the links */}
        <div class="menu-tabs" onClick={() => open()}>
          <Tabs />
        </div>
        <div class="row">
          <Button onClick={() => open({ name: "rules" })}>{t("House rules")}</Button>
          <Button onClick={() => open({ name: "help" })}>{t("Commands")}</Button>
        </div>
        <Preferences />
        <Chips
          legend={t("Sound on your turn")}
          picked={sound}
          onPick={pickSound}
          chips={[
            { value: false, label: t("Off") },
            { value: true, label: t("On") },
          ]}
        />
      </section>
      <OwnLink />
      <section>
        <h3>{t("The record")}</h3>
        <p class="faint">{t("With these, anyone can check every roll without this server.")}</p>
        <div class="row">
          <Button icon="save" onClick={() => task.run(saveLog)}>
            {t("Log")}
          </Button>
          <Button
            icon="save"
            disabled={!receipt}
            onClick={() => download("receipt.json", `${JSON.stringify(receipt)}\n`)}
          >
            {t("Receipt")}
          </Button>
          <a class="button" href="/verify.html" download>
            {t("Offline verifier")}
          </a>
        </div>
      </section>
      {seat.role === "gm" && (
        <section class="stack">
          <div class="row">
            {!state.closed && (
              <AskFirst
                look="danger"
                warning={t(
                  "Nobody can play here after this. The seed is revealed, and the log stays readable.",
                )}
                onClick={() => send("/close").then((done) => done && open())}
              >
                {t("Close the table")}
              </AskFirst>
            )}
            <AskFirst
              look="danger"
              warning={t(
                "The table and its whole log are erased from the server, for everyone and for good.",
              )}
              onClick={() => task.run(erase)}
            >
              {t("Delete the table")}
            </AskFirst>
          </div>
        </section>
      )}
      <Trouble error={task.error} />
    </>
  );
}
