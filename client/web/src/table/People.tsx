import { useState } from "preact/hooks";
import { tableApi } from "../core/api";
import { combatantsOf } from "../core/fold";
import { quoted, useTable } from "../core/table";
import type { NewLink, Seat, SeatLink, TableLinks } from "../core/wire";
import { t } from "../core/words";
import { AskFirst, Trouble } from "../parts/controls";
import { useFetched, useTask } from "../parts/hooks";
import { LinkBox, OwnLink } from "./LinkBox";

/** Who is online and, for the GM, the links that let them in. */
export function People() {
  const { access, state, seat, online, send } = useTable();
  const hosts = seat.role === "gm" && !state.closed;
  const [replaced, setReplaced] = useState<Record<string, string>>({});
  const links = useFetched(async () => hosts && tableApi<TableLinks>(access, "/links"), []);
  const task = useTask();
  const replace = (holder: string) => () =>
    task.run(async () => {
      const body: NewLink = { holder };
      const { link } = await tableApi<SeatLink>(access, "/links", { body });
      setReplaced({ ...replaced, [holder]: link });
    });
  const shared = (holder: "invite" | "watch", title: string) =>
    links.value && (
      <section>
        <h3>{title}</h3>
        <LinkBox
          link={replaced[holder] ?? links.value[holder]}
          label={title}
          secret={holder === "watch"}
        >
          <AskFirst
            warning={t("The old link stops working. Those with a seat keep it.")}
            onClick={replace(holder)}
          >
            {t("Replace")}
          </AskFirst>
        </LinkBox>
      </section>
    );
  const plays = ({ id }: Seat) =>
    combatantsOf(state).flatMap(({ owner, name }) => (owner === id ? name : []));

  return (
    <>
      <Trouble error={links.error ?? task.error} />
      {shared("invite", t("Invite players"))}
      <section>
        <ul class="bare people">
          {Object.values(state.seats ?? {})
            .filter(({ removed }) => !removed)
            .map((other) => (
              <li key={other.id} class="row" data-online={online.includes(other.id)}>
                <p class="grow">
                  <strong>{other.name}</strong>{" "}
                  <span class="faint">
                    {[
                      online.includes(other.id) ? t("online") : t("away"),
                      ...(other.role === "gm" ? [t("runs the game")] : plays(other)),
                    ].join(" · ")}
                  </span>
                </p>
                {hosts && other.role === "player" && (
                  <>
                    <AskFirst
                      look="small"
                      warning={t("{who} gets a new link, and the old one stops working.", {
                        who: other.name,
                      })}
                      onClick={replace(other.id)}
                    >
                      {t("New link")}
                    </AskFirst>
                    <AskFirst
                      look="small danger"
                      warning={t("{who} loses the seat, and their characters pass to you.", {
                        who: other.name,
                      })}
                      onClick={() => send(`/kick ${quoted(other.name)}`)}
                    >
                      {t("Remove")}
                    </AskFirst>
                  </>
                )}
                {other.id in replaced && (
                  <LinkBox link={replaced[other.id] ?? ""} label={t("New link")} />
                )}
              </li>
            ))}
        </ul>
      </section>
      {shared("watch", t("Link for spectators"))}
      {hosts && <OwnLink />}
    </>
  );
}
