import { useEffect, useState } from "preact/hooks";
import { api } from "../core/api";
import { Link, navigate } from "../core/router";
import type { SeatLink } from "../core/wire";
import { day, t } from "../core/words";
import { Die } from "../log/Die";
import { AskFirst, Button, Trouble } from "../parts/controls";
import { useTask } from "../parts/hooks";
import { Cover } from "./Cover";
import { forget, type Known, knownSeats, localPath, pathOf } from "./known";
import { NewTableForm } from "./NewTableForm";

const A_GOOD_ROLL: [number, string][] = [
  [6, "trigger"],
  [2, ""],
  [5, "success"],
  [4, "success"],
  [1, ""],
  [6, "trigger"],
];

export function Front() {
  const demo = useTask();
  useEffect(() => {
    document.title = "Rollbook";
  }, []);
  const tryDemo = async () => {
    const { link } = await api<SeatLink>("/api/demo", { method: "POST" });
    navigate(localPath(link));
  };
  const title = (
    <div class="pitch">
      <div class="dice fresh">
        {A_GOOD_ROLL.map(([face, mark], at) => (
          <Die key={at} sides={6} face={face} mark={mark} />
        ))}
      </div>
      <h1>{t("Every roll, on the record.")}</h1>
      <p>
        {t(
          "Dice and combat for groups who play apart. Send your friends a link: they need no account and no app, and their own phones check every die.",
        )}
      </p>
      <Button look="brass" icon="play" disabled={demo.busy} onClick={() => demo.run(tryDemo)}>
        {t("Try the demo fight")}
      </Button>
      <Trouble error={demo.error} />
    </div>
  );
  return (
    <Cover title={title}>
      <KnownTables />
      <NewTableForm />
    </Cover>
  );
}

function KnownTables() {
  const [seats, setSeats] = useState(knownSeats);
  if (!seats.length) return null;
  const drop = (known: Known) => {
    forget(known);
    setSeats(knownSeats());
  };
  return (
    <section class="stack">
      <h2>{t("Your tables")}</h2>
      <ul class="bare known">
        {seats.map((known) => (
          <li key={known.token} class="row">
            <Link href={pathOf(known)} class="grow">
              <strong>{known.name}</strong>
              <span class="faint">
                {known.seatName || t("watching")} · {day(known.visited)}
                {known.closed && ` · ${t("closed")}`}
              </span>
            </Link>
            <AskFirst
              look="quiet small"
              warning={t("The table stays, but you will need your link to return to it.")}
              onClick={() => drop(known)}
            >
              {t("Forget")}
            </AskFirst>
          </li>
        ))}
      </ul>
    </section>
  );
}
