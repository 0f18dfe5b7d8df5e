import { useTable } from "../core/table";
import { g, t } from "../core/words";

export function Help() {
  const { game, seat } = useTable();
  return (
    <>
      <p>
        {t(
          "Type these in the line under the log. A line without / is chat. Tab completes a word, and the up arrow brings back earlier lines.",
        )}
      </p>
      <dl class="help" tabIndex={0}>
        {game.verbs
          .filter((verb) => seat.role === "gm" || !verb.gm_only)
          .map((verb) => (
            <div key={verb.name}>
              <dt>
                <code>{verb.usage}</code>
              </dt>
              <dd class="faint">{g(verb.help)}</dd>
            </div>
          ))}
      </dl>
    </>
  );
}
