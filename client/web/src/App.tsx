import { useLayoutEffect, useReducer } from "preact/hooks";
import { language } from "./core/words";
import { Door } from "./front/Door";
import { Front } from "./front/Front";
import { tokenFor } from "./front/known";

export function App() {
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0);
  useLayoutEffect(() => {
    for (const event of ["popstate", "preferences"]) addEventListener(event, redraw);
  }, []);
  document.documentElement.lang = language;
  const table = location.pathname.match(/^\/t\/([0-9a-z]+)/i)?.[1];
  if (!table) return <Front />;
  const token = tokenFor(table);
  return <Door key={`${table}#${token}`} access={{ table, token }} />;
}
