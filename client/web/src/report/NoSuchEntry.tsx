import { useTable } from "../core/table";
import { t } from "../core/words";

export function NoSuchEntry({ seq }: { seq: number }) {
  const last = useTable().state.seq;
  return (
    <div class="screen">
      <p class="notice">
        {t("There is no entry {seq}. The log goes from 1 to {last}.", { seq, last })}
      </p>
    </div>
  );
}
