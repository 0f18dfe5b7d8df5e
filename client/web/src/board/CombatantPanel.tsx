import { useState } from "preact/hooks";
import { quoted, useTable } from "../core/table";
import { type Combatant, NAME_CHARS, type Track } from "../core/wire";
import { t } from "../core/words";
import { trackName } from "../log/telling";
import { Button, Chips } from "../parts/controls";
import { submitted } from "../parts/hooks";
import { Buttons, Chosen, Due } from "../play/Offers";
import { isDue, keyOf } from "../play/turns";
import { useTaking } from "../play/useTaking";
import { saveCharacter } from "../sheet/files";
import { useLive } from "../table/live";
import { Card } from "./Card";
import { Tags } from "./Tags";

/** One combatant: its card, its actions, and what its player or the GM may change. */
export function CombatantPanel({ combatant }: { combatant: Combatant }) {
  const { state, seat, game, actions, send } = useTable();
  const { open } = useLive();
  const taking = useTaking(() => open());
  if (taking.chosen)
    return <Chosen key={keyOf(taking.chosen)} action={taking.chosen} taking={taking} />;

  const { id, hidden, sheet, tracks = [], side = "foes", owner = "" } = combatant;
  const name = quoted(combatant.name);
  const rules = seat.role === "gm" && !state.closed;
  const plays = rules || (seat.role === "player" && owner === seat.id && !state.closed);
  const mayEdit = rules || (plays && state.board?.house?.["players-add"] !== "no");
  const offered = actions.filter((action) => action.combatant === id);
  const players = Object.values(state.seats ?? {}).filter(({ removed }) => !removed);
  return (
    <>
      <section>
        <ul class="bare">
          <Card combatant={combatant} state={state} />
        </ul>
        {offered.some(isDue) && <Due actions={offered.filter(isDue)} taking={taking} />}
        <div class="row spare-all">
          <Buttons actions={offered.filter((action) => !isDue(action))} taking={taking} />
        </div>
      </section>
      {(plays || sheet) && (
        <section>
          {" "}
          <div class="row">
            {mayEdit && (
              <Button look="small" icon="pen" onClick={() => open({ name: "sheet", id })}>
                {t("Edit the sheet")}
              </Button>
            )}
            {sheet && (
              <Button look="small" icon="save" onClick={() => saveCharacter(game.name, combatant)}>
                {t("Save as a file")}
              </Button>
            )}
            {rules && (
              <>
                <Button
                  look="small"
                  icon="hidden"
                  onClick={() => send(`/${hidden ? "show" : "hide"} ${name}`)}
                >
                  {hidden ? t("Reveal") : t("Hide")}
                </Button>
                <Button
                  look="small danger"
                  onClick={() => send(`/remove ${name}`).then((done) => done && open())}
                >
                  {t("Remove")}
                </Button>
              </>
            )}
          </div>
        </section>
      )}
      {rules && tracks.length > 0 && (
        <section>
          <h3>{t("Override the points left")}</h3>
          <div class="overrides">
            {tracks.map((track) => (
              <Override
                key={`${track.name} ${track.left}`}
                track={track}
                set={(left) => send(`/set ${name} ${quoted(track.name)} ${left}`)}
              />
            ))}
          </div>
        </section>
      )}
      {plays && <Tags combatant={combatant} />}
      {rules && (
        <section>
          <Chips
            legend={t("Played by")}
            chips={players.map((it) => ({ value: it.role === "gm" ? "" : it.id, label: it.name }))}
            picked={owner}
            onPick={(to) =>
              send(`/give ${name} ${to ? quoted(state.seats?.[to]?.name ?? "") : "gm"}`)
            }
          />
          <Chips
            legend={t("Side")}
            chips={[
              { value: "party", label: t("Party") },
              { value: "foes", label: t("Foes") },
            ]}
            picked={side}
            onPick={(to) => send(`/side ${name} ${to}`)}
          />
        </section>
      )}
      {plays && (
        <section>
          <form
            class="row"
            onSubmit={submitted(
              (field) =>
                field("name") !== combatant.name &&
                send(`/rename ${name} ${quoted(field("name"))}`),
            )}
          >
            <input
              class="grow"
              name="name"
              required
              maxLength={NAME_CHARS}
              aria-label={t("Name")}
              defaultValue={combatant.name}
            />
            <Button>{t("Rename")}</Button>
          </form>
        </section>
      )}
    </>
  );
}

/** The steps are gathered here, so that the log gets one override and not one for each tap. */
function Override({ track, set }: { track: Track; set: (left: number) => void }) {
  const [left, setLeft] = useState(track.left);
  const label = trackName(track.name);
  return (
    <form class="row" aria-label={label} onSubmit={submitted(() => set(left))}>
      <span class="grow">{label}</span>
      <Button
        icon="minus"
        label={t("One less")}
        disabled={left <= 0}
        onClick={() => setLeft(left - 1)}
      />
      <input
        type="number"
        required
        min={0}
        max={track.max}
        aria-label={label}
        value={Number.isNaN(left) ? undefined : left}
        onInput={(event) => setLeft(event.currentTarget.valueAsNumber)}
      />
      <Button
        icon="plus"
        label={t("One more")}
        disabled={left >= track.max}
        onClick={() => setLeft(left + 1)}
      />
      <Button look={left === track.left ? "" : "primary"} disabled={left === track.left}>
        {t("Set")}
      </Button>
    </form>
  );
}
