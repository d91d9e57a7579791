// The QR code that brings a phone, a tablet or a television to the table.

import { post } from "./api.js";
import { button, h, notice, redraw } from "./dom.js";
import { t } from "./words.js";

let host; // the address or name that the players chose, if any
let shownAddress;
let moved = false;

/** Keep `element` showing how to reach `page` ("phone" or "table") on the home network. */
export function showInvitation(element, network, page, heading) {
  const first = network.hosts[0];
  moved ||= Boolean(shownAddress && first && shownAddress !== first);
  shownAddress = first ?? shownAddress;
  const again = (chosen) => {
    host = chosen;
    showInvitation(element, network, page, heading);
  };
  const chosen = network.hosts.includes(host) ? host : first;
  redraw(element, [network, chosen], () =>
    network.open ? invitation(network, chosen, page, heading, again) : closedDoor(page),
  );
}

/** The address of the code. It holds the link, so that a new secret is a new picture. */
export const codeAddress = ({ hosts, links }, page, chosen = hosts[0]) =>
  `/api/network/qr.svg?${new URLSearchParams({ host: chosen, page, link: links[chosen] })}`;

function closedDoor(page) {
  const always = h("input", { type: "checkbox", checked: true });
  const open = () => post("/api/network", { open: true, always: always.checked });
  return [
    page === "phone" && h("h2", {}, t`Play from a phone`),
    h("p", {}, t`Other devices reach the companion over your home Wi-Fi. Only those that scan your code get in.`),
    h(
      "div",
      { class: "row" },
      button(t`Open to the home network`, open, { class: "primary", "data-key": "door" }),
      h("label", { class: "check" }, always, t`Open it at every start`),
    ),
  ];
}

function invitation(network, chosen, page, heading, choose) {
  if (!chosen) return notice(t`This computer is on no network. Connect it to the home Wi-Fi.`, "warn");
  const link = network.links[chosen];
  const options = network.hosts.map((name) =>
    h(
      "option",
      { value: name, selected: name === chosen },
      name.endsWith(".local") ? t`${name} (stays the same)` : name,
    ),
  );
  return [
    moved && notice(t`This computer’s address has changed. Scan the new code.`, "warn"),
    h(
      "div",
      { class: "invitation" },
      h("img", { src: codeAddress(network, page, chosen), alt: t`QR code to join this table` }),
      h(
        "div",
        { class: "stack tight" },
        h("h2", { tabindex: -1, "data-key": "door" }, heading),
        h(
          "p",
          {},
          t`The browser warns that the connection is not private, because this computer made its own certificate. It is still encrypted. Chrome asks again each week.`,
        ),
        h(
          "p",
          {},
          h("b", {}, "iPhone: "),
          t`Show Details, then “visit this website”.`,
          h("br"),
          h("b", {}, "Android", ": "),
          t`Advanced, then Proceed.`,
        ),
      ),
    ),
    h(
      "details",
      {},
      h("summary", {}, t`No luck, or nothing to scan with?`),
      h(
        "div",
        { class: "stack tight" },
        h("p", {}, t`Type this address:`, " ", h("code", { id: "link" }, page === "phone" ? `${link}?page=phone` : link)),
        h(
          "p",
          {},
          t`Both must be on the same Wi-Fi, not a guest network, and the computer’s firewall must let the companion in.`,
        ),
        h(
          "label",
          { class: "field" },
          t`Reach this computer as`,
          h("select", { "data-key": "host", onchange: (event) => choose(event.target.value) }, options),
        ),
      ),
    ),
  ];
}
