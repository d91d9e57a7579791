// Letting other screens in.

import { follow, post } from "./api.js";
import { $ } from "./dom.js";
import { showInvitation } from "./invitation.js";

$("#close")?.addEventListener("click", () => post("/api/network", { open: false }));
$("#renew")?.addEventListener("click", () => post("/api/network/secret"));

follow(({ network }) => {
  showInvitation($("#invitation"), network, "table", "Scan this to join");
  $("#door")?.toggleAttribute("hidden", !network.open);
});
