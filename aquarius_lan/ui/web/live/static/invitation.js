// The invitation as a QR code, for the next friend to scan.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { act } from "./link.js";
import { state } from "./state.js";
import { t } from "./words.js";

const QUIET_ZONE = 4;

export function invitation() {
  if (!state.invitation) return null;
  const { url, qr } = state.invitation;
  const runs = qr.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      (run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`,
    ),
  );
  const size = qr.length + 2 * QUIET_ZONE;
  return h(
    "figure.invitation",
    {},
    h(
      "svg",
      {
        viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`,
        role: "img",
        "aria-label": t("qr"),
      },
      h("path", { d: runs.join("") }),
    ),
    h("figcaption", {}, h("b", {}, t("scan")), h("span", {}, url)),
  );
}

export function invitationSheet() {
  const link = state.invitation && {
    href: `${state.invitation.url}#table`,
    target: "_blank",
    rel: "noopener",
  };
  const hosts = (state.me.offers.invite ?? []).flat().filter((how) => typeof how === "string");
  return {
    title: t("invite"),
    body: [
      invitation(),
      h("p.soft", {}, h("b", {}, `${t("cannot_open")}: `), t("cures")),
      hosts.map((address) => button(t("use_address", { address }), () => act("invite", address))),
      link && h("a.button", link, t("table_screen")),
    ],
  };
}
