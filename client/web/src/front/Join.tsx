import { useState } from "preact/hooks";
import { type Access, tableApi } from "../core/api";
import { Link, navigate } from "../core/router";
import { load, save } from "../core/storage";
import { type Game, NAME_CHARS, type NewSeat, type SeatLink, type TableInfo } from "../core/wire";
import { g, t } from "../core/words";
import { derived } from "../live/secrets";
import { Button, Field, Trouble } from "../parts/controls";
import { submitted, useTask } from "../parts/hooks";
import { Cover } from "./Cover";
import { knownSeats, pathOf } from "./known";

export function Join({ invite, info, game }: { invite: Access; info: TableInfo; game: Game }) {
  const task = useTask();
  const [held] = useState(() => knownSeats(invite.table).filter(({ seat }) => seat));
  const join = submitted((field) =>
    task.run(async () => {
      const name = field("name");
      // The same name from this browser gets the same seat, should the first answer be lost.
      const body: NewSeat = { name, nonce: derived("seat", invite.token, name) };
      const { link } = await tableApi<SeatLink>(invite, "/seats", { body });
      save("name", name);
      navigate(location.pathname + new URL(link).hash, true);
    }),
  );
  const title = (
    <div class="pitch">
      <p>
        {t("You are invited")} · {g(game.title)}
      </p>
      <h1>{info.name}</h1>
    </div>
  );
  return (
    <Cover title={title}>
      {held.map((known) => (
        <Link key={known.token} href={pathOf(known)} class="button primary">
          {t("Return as {who}", { who: known.seatName })}
        </Link>
      ))}
      <form class="stack" onSubmit={join}>
        <h2>{held.length ? t("Or take another seat") : t("Take a seat")}</h2>
        <Field label={t("Your name")}>
          <input
            name="name"
            required
            maxLength={NAME_CHARS}
            defaultValue={held.length ? "" : load("name", "")}
            autocomplete="nickname"
            enterKeyHint="go"
          />
        </Field>
        <Trouble error={task.error} />
        <Button look={held.length ? "" : "primary"} disabled={task.busy}>
          {t("Join the table")}
        </Button>
      </form>
    </Cover>
  );
}
