import { setTheme, theme } from "../core/theme";
import { language, setLanguage, t } from "../core/words";
import { Chips } from "./controls";

/** The whole page is drawn again after `set`. */
const redrawing =
  <T,>(set: (value: T) => void) =>
  (value: T) => {
    set(value);
    dispatchEvent(new Event("preferences"));
  };

export const Preferences = () => (
  <div class="preferences">
    <Chips
      legend={t("Language")}
      picked={language}
      onPick={redrawing(setLanguage)}
      chips={[
        { value: "en", label: "English" },
        { value: "pl", label: "Polski" },
      ]}
    />
    <Chips
      legend={t("Theme")}
      picked={theme}
      onPick={redrawing(setTheme)}
      chips={[
        { value: "system", label: t("Auto") },
        { value: "light", label: t("Light") },
        { value: "dark", label: t("Dark") },
      ]}
    />
  </div>
);
