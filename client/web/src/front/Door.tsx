import { useEffect, useState } from "preact/hooks";
import { type Access, tableApi } from "../core/api";
import { Refusal } from "../core/refusal";
import { Link } from "../core/router";
import { fetchGames } from "../core/server";
import type { TableInfo } from "../core/wire";
import { setGameWords, t } from "../core/words";
import { Trouble } from "../parts/controls";
import { useFetched } from "../parts/hooks";
import { Seated } from "../table/Seated";
import { Cover } from "./Cover";
import { Join } from "./Join";

const RETRY_MS = 2_000;

/** Finds out what a link leads to. */
export function Door({ access }: { access: Access }) {
  const [attempt, setAttempt] = useState(0);
  const { value, error } = useFetched(async () => {
    if (!access.token) throw new Refusal("no_link", "");
    const [info, games] = await Promise.all([tableApi<TableInfo>(access), fetchGames()]);
    const game = games.find(({ name }) => name === info.rules);
    if (!game) throw new Refusal("unknown_rules", `This server lacks the game ${info.rules}.`);
    setGameWords(game.words.pl);
    return { info, game };
  }, [attempt]);
  const code = error instanceof Refusal ? error.code : "";
  const passing = code === "offline" || code === "store_unavailable";
  useEffect(() => {
    const timer = passing ? setTimeout(() => setAttempt(attempt + 1), RETRY_MS) : 0;
    return () => clearTimeout(timer);
  }, [error]);

  if (value?.info.role === "invite") return <Join invite={access} {...value} />;
  if (value) return <Seated access={access} {...value} />;
  if (!error) return null;
  return (
    <Cover title={<h1>{passing ? t("Waiting for the server") : t("This link does not open")}</h1>}>
      <section class="stack">
        {code === "no_link" ? (
          <p>
            {t(
              "This browser has no seat at this table. Open the whole link that you were sent, or ask the GM for a new one.",
            )}
          </p>
        ) : (
          <Trouble error={error} />
        )}
        {passing && <p>{t("The page keeps trying by itself.")}</p>}
        <Link href="/">{t("Front page")}</Link>
      </section>
    </Cover>
  );
}
