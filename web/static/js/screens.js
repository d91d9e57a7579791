// Letting other screens in.

import { follow, post } from "./api.js";
import { $, button, h, redraw } from "./dom.js";
import { showInvitation } from "./invitation.js";
import { t } from "./words.js";

$("#close")?.addEventListener("click", () => post("/api/network", { open: false }));
$("#renew")?.addEventListener("click", () => post("/api/network/secret"));

function drawTelevision(television) {
  const set = (open) => () => post("/api/network/television", { open });
  const typed = (words, id, text) => h("p", {}, words, h("b", { class: "typed", id }, text));
  return [
    h("h2", {}, t`A television`),
    h("p", {}, t`It needs no scanning, and can only watch: no corrections, no history and no pictures.`),
    television && typed(t`In its browser, go to`, "television-address", television.address),
    television?.code && typed(t`Then, within ten minutes, type`, "television-code", television.code),
    h(
      "div",
      { class: "row" },
      button(television ? t`Show a new code` : t`Let a television watch`, set(true), { "data-key": "television" }),
      television && button(t`Shut televisions out`, set(false)),
    ),
  ];
}

follow(({ network, television }) => {
  if ($("#television")) redraw($("#television"), television, () => drawTelevision(television));
  showInvitation($("#invitation"), network, "table", t`Scan this to join`);
  $("#door")?.toggleAttribute("hidden", !network.open);
});
