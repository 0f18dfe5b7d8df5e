import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fetchServerInfo } from "../core/server";
import { useTable } from "../core/table";
import { t } from "../core/words";
import { localPath, pathOf } from "../front/known";
import { Button, CopyButton } from "../parts/controls";
import { useFetched } from "../parts/hooks";
import { Qr } from "../parts/Qr";

const ONLY_THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

interface Props {
  link: string;
  label: string;
  /** Shown only when asked for, as a screen may be shared. */
  secret?: boolean;
  children?: ComponentChildren;
}

/** A link to pass on, at an address that another device can reach. */
export function LinkBox({ link, label, secret, children }: Props) {
  const [shown, setShown] = useState(!secret);
  const { value: server } = useFetched(fetchServerInfo, []);
  const local = ONLY_THIS_MACHINE.test(location.hostname);
  const reachable = ((local && server?.address) || location.origin) + localPath(link);
  return (
    <div class="link-box">
      {shown && <Qr text={reachable} />}
      <div class="stack grow">
        {shown && (
          <input
            readOnly
            aria-label={label}
            value={reachable}
            onFocus={(event) => event.currentTarget.select()}
          />
        )}
        <div class="row">
          <CopyButton look={secret ? "" : "primary"} text={reachable}>
            {t("Copy the link")}
          </CopyButton>
          {!shown && <Button onClick={() => setShown(true)}>{t("Show")}</Button>}
          {children}
        </div>
        {shown && local && server && !server.address && (
          <p class="faint">
            {t("This link works only on this computer. To let friends in, start the server with")}{" "}
            <code>--host&nbsp;0.0.0.0</code>
          </p>
        )}
      </div>
    </div>
  );
}

export function OwnLink() {
  const { access } = useTable();
  return (
    <section>
      <h3>{t("Your own link")}</h3>
      <p class="faint">
        {t("It opens your seat on any device, and in the terminal. Keep it safe, and to yourself.")}
      </p>
      <LinkBox link={location.origin + pathOf(access)} label={t("Your own link")} secret />
    </section>
  );
}
