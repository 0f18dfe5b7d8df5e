import { explain } from "../core/refusals";
import { t } from "../core/words";
import { Button } from "../parts/controls";
import { useLive } from "./live";

/** The server's last word to this seat alone. A correction's preview comes this way. */
export function ReplyView() {
  const { session } = useLive();
  const { refusal, retry, text } = session.reply ?? {};
  if (!refusal && !text) return null;
  const asks = refusal?.code === "confirm";
  // The line to type is a button here.
  const lines = (text ?? explain(refusal))
    .split("\n")
    .filter((line) => !(asks && retry && line.endsWith(retry)));
  return (
    <div
      class={`reply notice${refusal && !asks ? " bad" : ""}`}
      role="alert"
      data-code={refusal?.code}
    >
      <div class="reply-text" tabIndex={0}>
        {lines.map((line, at) => (
          <p key={at}>{line}</p>
        ))}
      </div>
      <Button look="quiet small" icon="close" label={t("Dismiss")} onClick={() => session.show()} />
      {retry && (
        <div class="row">
          <Button look="primary" onClick={() => session.send(retry)}>
            {asks ? t("Go ahead") : retry}
          </Button>
          <Button onClick={() => session.show()}>{t("Cancel")}</Button>
        </div>
      )}
    </div>
  );
}
