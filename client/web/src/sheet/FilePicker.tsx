import { t } from "../core/words";
import { Icon } from "../parts/Icon";
import { useSheetDrop } from "./files";

export function FilePicker(props: { multiple?: boolean; onFiles: (files: File[]) => unknown }) {
  useSheetDrop(true, props.onFiles);
  const picked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    props.onFiles([...(input.files ?? [])]);
    // The same file, once put right, must count as a change.
    input.value = "";
  };
  return (
    <label class="file-picker">
      <input class="unseen" type="file" multiple={props.multiple} onChange={picked} />
      <strong>
        <Icon name="send" /> {t("Choose a sheet file, or drop it here")}
      </strong>
      <span class="faint">{t("TOML or JSON, or a character saved from another table")}</span>
    </label>
  );
}
